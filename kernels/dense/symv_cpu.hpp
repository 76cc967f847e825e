// The SYMV's shape for a CPU.
#pragma once

#include "kernels/dense/symv.hpp"
#include "kernels/simd.hpp"
#include "physics/real3.hpp"

#define PF 2
namespace tuisku {

/// A strip is a few columns of a tile, `Spacing` apart. Their dot products stay in registers, and each row's sum is
/// read and written once for all of them.
template <class Real, int Spacing>
struct Strip {
  using V = Simd<Real>;
  static constexpr int columns = 8;
  static constexpr int lanes = sizeof(V) / sizeof(Real);

  static void multiply(const Real* a, std::ptrdiff_t ahead, int first_row, int end_row, const Real* x_rows,
                       const Real* x_columns, Real* y_rows, Real* y_columns) {
    V factor[columns], dots[columns];
    TUISKU_UNROLL
    for (int c = 0; c < columns; ++c) {
      factor[c] = x_columns[c * Spacing] - V{};
      dots[c] = V{};
    }
    for (int i = first_row / lanes * lanes; i < end_row; i += lanes) {
      const V x = load(x_rows + i);
      V y[2]{load(y_rows + i), V{}};
      TUISKU_UNROLL
      for (int c = 0; c < columns; ++c) {
        const Real* column = a + c * Spacing * tile_order + i;
        __builtin_prefetch(column + ahead, 0, PF);
        const V element = load(column);
        dots[c] += element * x;
        y[c % 2] += element * factor[c];
      }
      store(y_rows + i, y[0] + y[1]);
    }
    TUISKU_UNROLL
    for (int c = 0; c < columns; ++c) y_columns[c * Spacing] += lane_sum(dots[c]);
  }
};

/// Each thread takes a run of strips and sums into a vector of its own, so the result is the same in every run.
///
/// A strip's columns lie far apart, so that each is a long stream for the processor's prefetcher. On the diagonal
/// they are neighbours instead, so that the strip can leave out the zeros above it.
template <class Real>
void symv_cpu(const Tiles<Real>& tiles, const SymvPlan<Real>& plan, const SymvVectors<Real>& vectors) {
  constexpr int width = Strip<Real, 1>::columns, per_tile = tile_order / width;
  const std::int64_t size = vectors.y.size(), strips = std::int64_t(plan.tiles.size()) * per_tile,
                     threads = thread_count();
  const Real* x = vectors.x.data();
  Real *y = vectors.y.data(), *partial = plan.partial.data();
  static const int bytes_ahead = getenv("AH") ? atoi(getenv("AH")) : 1024;
  Kokkos::parallel_for("tuisku::symv::strips", HostRange(0, threads), [&](std::int64_t thread) {
    Real* sums = thread == 0 ? y : partial + (thread - 1) * size;
    if (thread > 0) std::fill_n(sums, size, Real{0});
    for (std::int64_t strip = strips * thread / threads, end = strips * (thread + 1) / threads; strip < end; ++strip) {
      const int n = plan.tiles(strip / per_tile);
      const TileIndex at = tiles.index(n);
      const bool diagonal = at.row == at.column;
      const int first = int(strip % per_tile) * (diagonal ? width : 1), end_row = tiles.extent(at.row);
      const Real* a = tiles.tile(n) + first * tile_order;
      const int row = at.local_row * tile_order, column = (vectors.row_blocks + at.local_column) * tile_order + first;
      if (diagonal)
        Strip<Real, 1>::multiply(a, width * tile_order, first, end_row, x + row, x + column, sums + row, sums + column);
      else
        Strip<Real, per_tile>::multiply(a, end_row < tile_order ? tile_order : bytes_ahead / sizeof(Real), 0, end_row,
                                        x + row, x + column, sums + row, sums + column);
    }
  });

  const Array<int>& blocks = plan.join.targets;
  const auto join = [&](int n) {
    Real* total = y + blocks(n) * tile_order;
    for (std::int64_t thread = 1; thread < threads; ++thread) {
      const Real* part = partial + (thread - 1) * size + blocks(n) * tile_order;
      for (int i = 0; i < tile_order; ++i) total[i] += part[i];
    }
  };
  constexpr std::int64_t worth_threads = 64;  // blocks to add
  if (std::int64_t(blocks.size()) * (threads - 1) > worth_threads)
    Kokkos::parallel_for("tuisku::symv::join", HostRange(0, blocks.size()), join);
  else
    for (int n = 0; n < int(blocks.size()); ++n) join(n);
}

}  // namespace tuisku
