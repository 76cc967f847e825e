// One sweep does the Cholesky factorisation, the inversion of the factor and the product of the inverses together.
// For each pivot A_kk = L Lᵀ, with W_i = A_ik L⁻ᵀ:
//
//     A_ij ← A_ij − W_i W_jᵀ      A_ik ← W_i L⁻¹      A_kk ← −L⁻ᵀ L⁻¹
//
// Below and right of the pivot this is the right-looking Cholesky step. Every step updates every tile, so the ranks
// stay evenly loaded to the end, and all but the pivot's work is matrix products.
#include "src/solver/inverse.hpp"

#include "kernels/dense/tile_algebra.hpp"

namespace tuisku {
namespace {

class Sweep {
 public:
  Sweep(const ProcessGrid& grid, const Tiles<double>& tiles)
      : grid_(grid),
        map_(grid.map),
        tiles_(tiles),
        index_(map_.tiles(grid.all.rank())),
        row_blocks_(map_.local_rows(grid.all.rank())),
        panel_(allocate<double>("tuisku::inverse::panel",
                                (1 + row_blocks_ + map_.local_columns(grid.all.rank())) * tile_size)) {}

  /// Gives every rank L⁻¹, and returns the row at which the factorisation failed, or −1.
  int factor_pivot(int k) {
    int failed = -1;
    for (std::size_t n = 0; n < index_.size(); ++n)
      if (index_[n].row == k && index_[n].column == k) failed = invert_cholesky_factor(tile(n), inverse_factor());
    grid_.all.broadcast(inverse_factor(), tile_size, map_.home(k));
    return grid_.all.max(failed);
  }

  /// Forms the W of the pivot's row and column, and finishes those tiles.
  void form_panel(int k) {
    const double* l = inverse_factor();
    for (std::size_t n = 0; n < index_.size(); ++n) {
      const auto [i, j, local_row, local_column] = index_[n];
      if (i == k && j == k) {
        tile_product(-1, l, Transposed::yes, l, Transposed::no, 0, tile(n));
      } else if (j == k) {
        tile_product(1, tile(n), Transposed::no, l, Transposed::yes, 0, of_row(i));
        tile_product(1, of_row(i), Transposed::no, l, Transposed::no, 0, tile(n));
      } else if (i == k) {
        tile_product(1, tile(n), Transposed::yes, l, Transposed::yes, 0, of_column(j));
        tile_product(1, l, Transposed::yes, of_column(j), Transposed::yes, 0, tile(n));
      }
    }
  }

  /// W_i goes along the row or column in which it was formed, turns at block i's home, and goes along the other.
  void share_panel(int k) {
    for (int i = 0; i < map_.blocks(); ++i) {
      const bool in_row = map_.process_row(i) == grid_.row, in_column = map_.process_column(i) == grid_.column;
      if (i > k) {
        if (in_row) grid_.along_row.broadcast(of_row(i), tile_size, map_.process_column(k));
        if (in_row && in_column) copy_tile(of_row(i), of_column(i));
        if (in_column) grid_.along_column.broadcast(of_column(i), tile_size, map_.process_row(i));
      } else if (i < k) {
        if (in_column) grid_.along_column.broadcast(of_column(i), tile_size, map_.process_row(k));
        if (in_row && in_column) copy_tile(of_column(i), of_row(i));
        if (in_row) grid_.along_row.broadcast(of_row(i), tile_size, map_.process_column(i));
      }
    }
  }

  void update(int k) {
    for (std::size_t n = 0; n < index_.size(); ++n)
      if (const TileIndex at = index_[n]; at.row != k && at.column != k)
        tile_product(-1, of_row(at.row), Transposed::no, of_column(at.column), Transposed::yes, 1, tile(n));
  }

 private:
  [[nodiscard]] double* tile(std::size_t n) const { return tiles_.tile(std::int64_t(n)); }
  [[nodiscard]] double* inverse_factor() const { return panel_.data(); }
  [[nodiscard]] double* of_row(int i) const { return panel_.data() + (1 + map_.local_row(i)) * tile_size; }
  [[nodiscard]] double* of_column(int j) const {
    return panel_.data() + (1 + row_blocks_ + map_.local_column(j)) * tile_size;
  }

  const ProcessGrid& grid_;
  const TileMap& map_;
  const Tiles<double>& tiles_;
  std::vector<TileIndex> index_;
  int row_blocks_;
  Array<double> panel_;
};

}  // namespace

std::optional<std::int64_t> invert_negated(const ProcessGrid& grid, const Tiles<double>& tiles) {
  Sweep sweep(grid, tiles);
  for (int k = 0; k < grid.map.blocks(); ++k) {
    if (const int failed = sweep.factor_pivot(k); failed >= 0) return std::int64_t{k} * tile_order + failed;
    sweep.form_panel(k);
    sweep.share_panel(k);
    sweep.update(k);
  }
  return std::nullopt;
}

}  // namespace tuisku
