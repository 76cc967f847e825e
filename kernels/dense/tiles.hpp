// One rank's tiles of the lower triangle of a symmetric matrix.
#pragma once

#include "kernels/arrays.hpp"
#include "kernels/dense/precision.hpp"

namespace tuisku {

/// Tiles are square and column-major. They follow one another in memory row by row, so a row of them is one
/// matrix.
inline constexpr int tile_order = 256;
inline constexpr std::int64_t tile_size = std::int64_t{tile_order} * tile_order;

/// The bytes of one triangle, which a product must read.
template <class Stored>
constexpr double triangle_bytes(std::int64_t order) {
  const std::int64_t band = is_mixed<Stored> ? std::min<std::int64_t>(order, tile_order) + 1 : 0;
  return double(order) * double(order + 1 + band) / 2 * sizeof(Stored);
}

struct TileIndex {
  int row, column;              ///< in the whole matrix, counted in tiles
  int local_row, local_column;  ///< the same among the tile rows and columns that this rank has
};

/// A tile on the diagonal keeps half its diagonal and zeros above it. The matrix is then T + Tᵀ for the stored T,
/// and a product treats all tiles alike.
///
/// In mixed precision a tile on the diagonal is stored twice: rounded to 16 bits, and then what that rounding left.
/// Its large entries, which nearly cancel, so keep twice the digits, and one kernel reads all tiles.
template <class Real>
struct MatrixTiles {
  std::int64_t order = 0;
  Array<TileIndex> index;
  Array<Real> values;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Real* tile(std::int64_t n) const {
    return span(pointer(values) + n * tile_size, tile_size);
  }
  /// How many rows or columns of a tile belong to the matrix. The rest are zero.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int extent(int block) const {
    return int(std::min(order - std::int64_t{block} * tile_order, std::int64_t{tile_order}));
  }
};

/// The tiles that are stored for these.
template <class Stored>
std::vector<TileIndex> stored_tiles(const std::vector<TileIndex>& tiles) {
  std::vector<TileIndex> stored;
  for (const TileIndex& tile : tiles)
    stored.insert(stored.end(), is_mixed<Stored> && tile.row == tile.column ? 2 : 1, tile);
  return stored;
}

}  // namespace tuisku
