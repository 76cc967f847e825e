// The SYMV's shape for a CPU.
#pragma once

#include "kernels/dense/symv.hpp"
#include "kernels/simd.hpp"
#include "physics/real3.hpp"

namespace tuisku {

/// A strip is a few columns of a tile. Their dot products stay in registers, and each row's sum is read and written
/// once for all of them. The columns are far apart, so that the processor's prefetcher follows each as a stream.
template <class Real>
struct Strip {
  using V = Simd<Real>;
  static constexpr int columns = 8;
  static constexpr int spacing = tile_order / columns;
  static constexpr int lanes = sizeof(V) / sizeof(Real);

  static void multiply(const Real* a, int first_row, int end_row, const Real* x_rows, const Real* x_columns,
                       Real* y_rows, Real* y_columns) {
    V factor[columns], dots[columns];
    TUISKU_UNROLL
    for (int c = 0; c < columns; ++c) {
      factor[c] = V{} + x_columns[c * spacing];
      dots[c] = V{};
    }
    for (int i = first_row / lanes * lanes; i < end_row; i += lanes) {
      const V x = load(x_rows + i);
      V y = load(y_rows + i);
      TUISKU_UNROLL
      for (int c = 0; c < columns; ++c) {
        const Real* column = a + c * spacing * tile_order + i;
        __builtin_prefetch(column + 1024 / sizeof(Real));
        const V element = load(column);
        dots[c] += element * x;
        y += element * factor[c];
      }
      store(y_rows + i, y);
    }
    TUISKU_UNROLL
    for (int c = 0; c < columns; ++c) y_columns[c * spacing] += lane_sum(dots[c]);
  }
};

/// Each thread takes a run of strips and sums into a vector of its own, so the result is the same in every run.
template <class Real>
void symv_cpu(const Tiles<Real>& tiles, const SymvVectors<Real>& vectors) {
  using S = Strip<Real>;
  const std::int64_t size = vectors.y.size(), strips = std::int64_t(tiles.index.size()) * S::spacing;
  const std::int64_t columns = std::int64_t{vectors.row_blocks} * tile_order, threads = thread_count();
  const Real* x = vectors.x.data();
  Real *y = vectors.y.data(), *partial = vectors.partial.data();
  Kokkos::parallel_for("tuisku::symv::strips", HostRange(0, threads), [&](std::int64_t thread) {
    Real* sums = thread == 0 ? y : partial + (thread - 1) * size;
    std::fill_n(sums, size, Real{0});
    for (std::int64_t strip = strips * thread / threads; strip < strips * (thread + 1) / threads; ++strip) {
      const TileIndex at = tiles.index(strip / S::spacing);
      const int first = int(strip % S::spacing);
      const std::int64_t row = std::int64_t{at.local_row} * tile_order;
      const std::int64_t column = columns + std::int64_t{at.local_column} * tile_order + first;
      S::multiply(tiles.tile(strip / S::spacing) + first * tile_order, at.row == at.column ? first : 0,
                  tiles.extent(at.row), x + row, x + column, sums + row, sums + column);
    }
  });
  if (threads == 1) return;
  Kokkos::parallel_for("tuisku::symv::join", HostRange(0, size / tile_order), [=](std::int64_t block) {
    for (std::int64_t thread = 1; thread < threads; ++thread)
      for (std::int64_t i = block * tile_order; i < (block + 1) * tile_order; ++i)
        y[i] += partial[(thread - 1) * size + i];
  });
}

}  // namespace tuisku
