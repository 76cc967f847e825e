// One loop over a region's nodes, in the form that suits the back end.
#pragma once

#include "kernels/grid/region.hpp"
#include "kernels/simd.hpp"
#include "kernels/tuning.hpp"

namespace tuisku {

#if TUISKU_CPU_VARIANT
/// A row in whole vectors. The last one overlaps its neighbour, which costs less than a scalar remainder.
template <int Lanes, class Body, class Ask>
[[gnu::flatten]] void run_row(const Body body, const Ask ask, std::ptrdiff_t first, std::ptrdiff_t count) {
  if constexpr (Lanes > 1)
    if (count < Lanes) return run_row<(Lanes > 4 ? 4 : 1)>(body, ask, first, count);
  const auto run_vector = [&](std::ptrdiff_t start) {
    ask(start);
#pragma omp simd
    for (int lane = 0; lane < Lanes; ++lane) body(start + lane);
  };
  const std::ptrdiff_t last = first + count - Lanes;
  for (std::ptrdiff_t start = first; start < last; start += Lanes) run_vector(start);
  run_vector(last);
}
#endif

struct AskNothing {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::ptrdiff_t /*index*/) const {}
};

/// A region in pieces, each one thread's work: rows on a host, and nodes on a GPU.
class NodeLoop {
 public:
  NodeLoop() = default;
  NodeLoop(const Layout& layout, const Region& region, int band_rows)
      : row_(layout.stride[1]), plane_(layout.stride[2]), band_(band_rows) {
    for (int b = 0; b < Region::most_boxes; ++b) {
      const Box& box = region.boxes[b];
      const Int3 n = box.extent();
      parts_[b] = {pieces_, box.empty() ? 0 : layout(box.low), n[0], n[1], n[2]};
      pieces_ += box.empty() ? 0 : (device_is_host ? 1 : n[0]) * n[1] * n[2];
    }
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int pieces() const { return pieces_; }

  /// Runs body(index) at a piece's nodes, in vectors of Real on a host. A node may be visited twice, so the body must
  /// not read what it writes. A host calls ask(index) before each vector, to prefetch.
  template <class Real, class Body, class Ask>
  KOKKOS_FORCEINLINE_FUNCTION void visit(int piece, const Body& body, [[maybe_unused]] const Ask& ask) const {
    Part part = parts_[0];
    TUISKU_UNROLL
    for (int b = 1; b < Region::most_boxes; ++b)
      if (piece >= parts_[b].first_piece) part = parts_[b];
    const unsigned n = piece - part.first_piece;
#if TUISKU_CPU_VARIANT
    run_row<simd_bytes / sizeof(Real)>(body, ask, start(part, n), part.length);
#else
    body(start(part, n / part.length) + n % part.length);
#endif
  }

 private:
  struct Part {
    int first_piece, first_node, length, rows, planes;
  };

  /// Of a part's n-th row. Bands of rows go through all planes in turn, so that the plane before is still in the cache.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::ptrdiff_t start(const Part& part, unsigned n) const {
    const unsigned first_row = band_ < unsigned(part.rows) ? n / (band_ * part.planes) * band_ : 0;
    const unsigned rest = n - first_row * part.planes, rows = std::min(band_, part.rows - first_row);
    return part.first_node + int(first_row + rest % rows) * row_ + int(rest / rows) * plane_;
  }

  Part parts_[Region::most_boxes]{};
  int pieces_ = 0, row_ = 0, plane_ = 0;
  unsigned band_ = 0;
};

/// Launches NodeLoop::visit over a whole region.
template <class Real, class Body, class Ask = AskNothing>
void for_each_node(const char* label, const Layout& layout, const Region& region, Body body, Ask ask = {}) {
  const TunedParameters parameters(Tunable::stencil, layout.size());
  const NodeLoop loop(layout, region, parameters[knob::band_rows]);
  for_each_piece(
      label, loop.pieces(), KOKKOS_LAMBDA(int piece) { loop.template visit<Real>(piece, body, ask); });
}

}  // namespace tuisku
