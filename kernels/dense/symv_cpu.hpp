// The SYMV's variant for a CPU.
#pragma once

#include "kernels/dense/symv.hpp"
#include "kernels/simd.hpp"
#include "physics/real3.hpp"

namespace tuisku {

/// Folds `Count` vectors pairwise, so that the first ones hold all their sums for a few shuffles each.
/// Read as one array, those have the sum of vector r at r or, if a vector has more lanes, at r, r + Count, …
template <int Count, int Size = 1, class V, int... Lane>
[[gnu::always_inline]] inline void fold(V* rows, std::integer_sequence<int, Lane...> sequence) {
  constexpr int lanes = sizeof...(Lane);
  if constexpr (Size < Count && Size < lanes) {
    TUISKU_UNROLL
    for (int r = 0; r < Count / Size / 2; ++r) {
      const V a = rows[2 * r], b = rows[2 * r + 1];
      rows[r] = __builtin_shufflevector(a, b, ((Lane & Size) != 0 ? lanes + Lane : Lane)...) +
                __builtin_shufflevector(a, b, ((Lane & Size) != 0 ? lanes + Lane - Size : Lane + Size)...);
    }
    fold<Count, 2 * Size>(rows, sequence);
  }
}

/// Written lane by lane, which compilers turn into one instruction, where GCC 12 splits the built-in conversion.
template <int... Lane>
[[gnu::always_inline]] inline Simd<float> widen(const Bfloat16* from, std::integer_sequence<int, Lane...> /*lanes*/) {
  Simd<std::uint16_t, simd_bytes / 2> halves;
  std::memcpy(&halves, from, sizeof halves);
  return reinterpret_cast<Simd<float>>(Simd<std::uint32_t>{halves[Lane]...} << 16);
}
template <class Stored>
[[gnu::always_inline]] inline Simd<RealFor<Stored>> load_elements(const Stored* from) {
  if constexpr (is_mixed<Stored>)
    return widen(from, std::make_integer_sequence<int, simd_bytes / sizeof(float)>{});
  else
    return load(from);
}

/// A strip is a few columns of a tile. Their dot products stay in registers, and each row's sum is read and written
/// once for all of them.
///
/// The columns lie far apart, so that successive strips read as many long streams, and are staggered, so that the
/// streams do not all cross a page at once. On the diagonal they are neighbours, to leave out the zeros above it.
template <class Stored, int Width, bool Diagonal>
struct Strip {
  using Real = RealFor<Stored>;
  using V = Simd<Real>;
  static constexpr int width = Width, per_tile = tile_order / width;
  static constexpr int lanes = sizeof(V) / sizeof(Real);

  static void multiply(const Stored* tile, int strip, int end_row, int prefetch_bytes, const Real* x_rows,
                       const Real* x_columns, Real* y_rows, Real* y_columns) {
    const auto column_of = [=](int c) {
      return Diagonal ? strip * width + c : c * per_tile + (strip + 5 * c) % per_tile;
    };
    // Where a strip reads only part of its columns, what comes next is the same rows of the next strip.
    const std::ptrdiff_t ahead =
        Diagonal ? width * tile_order : (end_row < tile_order ? tile_order : prefetch_bytes / sizeof(Stored));
    const Stored* columns[width];
    V factor[width], dots[width];
    TUISKU_UNROLL
    for (int c = 0; c < width; ++c) {
      columns[c] = tile + column_of(c) * tile_order;
      factor[c] = x_columns[column_of(c)] - V{};
      dots[c] = V{};
    }
    for (std::ptrdiff_t i = Diagonal ? strip * width / lanes * lanes : 0; i < end_row; i += lanes) {
      const V x = load(x_rows + i);
      V y[2]{load(y_rows + i), V{}};
      TUISKU_UNROLL
      for (int c = 0; c < width; ++c) {
        __builtin_prefetch(columns[c] + i + ahead);
        const V element = load_elements(columns[c] + i);
        dots[c] += element * x;
        y[c % 2] += element * factor[c];
      }
      store(y_rows + i, y[0] + y[1]);
    }
    fold<width>(dots, std::make_integer_sequence<int, lanes>{});
    Real sums[std::max(width, lanes)];
    std::memcpy(sums, dots, sizeof sums);
    TUISKU_UNROLL
    for (int c = 0; c < width; ++c) {
      Real total = sums[c];
      for (int more = c + width; more < lanes; more += width) total += sums[more];
      y_columns[column_of(c)] += total;
    }
  }
};

/// Each thread takes a run of strips and sums into a vector of its own, so the result is the same in every run.
template <class Stored, int Width>
void symv_cpu(const MatrixTiles<Stored>& tiles, const SymvPlan<RealFor<Stored>>& plan,
              const SymvVectors<RealFor<Stored>>& vectors, int prefetch_bytes,
              const std::function<void()>& now_and_then) {
  using Real = RealFor<Stored>;
  constexpr int per_tile = Strip<Stored, Width, false>::per_tile;
  const std::int64_t size = vectors.y.size(), strips = std::int64_t(plan.tiles.size()) * per_tile,
                     threads = thread_count();
  const Pointer<Real> x = pointer(vectors.x), y = pointer(vectors.y), partial = pointer(plan.partial);
  const auto block = [](Pointer<Real> first) { return span(first, tile_order); };

  launch("tuisku::symv::strips", HostRange(0, threads), [&](std::int64_t thread) {
    const Pointer<Real> sums = thread == 0 ? y : partial + (thread - 1) * size;
    if (thread > 0) std::fill_n(span(sums, size), size, Real{0});
    for (std::int64_t strip = strips * thread / threads, end = strips * (thread + 1) / threads; strip < end; ++strip) {
      if (thread == 0 && strip % per_tile == 0) now_and_then();
      const int n = plan.tiles(strip / per_tile);
      const TileIndex at = tiles.index(n);
      const int row = at.local_row * tile_order, column = (vectors.row_blocks + at.local_column) * tile_order;
      const auto multiply =
          at.row == at.column ? Strip<Stored, Width, true>::multiply : Strip<Stored, Width, false>::multiply;
      multiply(tiles.tile(n), int(strip % per_tile), tiles.extent(at.row), prefetch_bytes, block(x + row),
               block(x + column), block(sums + row), block(sums + column));
    }
  });

  const Array<int>& blocks = plan.join.targets;
  const auto join = [&](int n) {
    Real* total = block(y + blocks(n) * tile_order);
    for (std::int64_t thread = 1; thread < threads; ++thread) {
      const Real* part = block(partial + (thread - 1) * size + blocks(n) * tile_order);
      for (int i = 0; i < tile_order; ++i) total[i] += part[i];
    }
  };
  constexpr std::int64_t worth_threads = 64;  // blocks to add
  if (std::int64_t(blocks.size()) * (threads - 1) > worth_threads)
    launch("tuisku::symv::join", HostRange(0, blocks.size()), join);
  else
    for (int n = 0; n < int(blocks.size()); ++n) join(n);
}

}  // namespace tuisku
