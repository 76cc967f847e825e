// One loop over a region's nodes, in the form that suits the back end.
#pragma once

#include "kernels/grid/region.hpp"
#include "kernels/simd.hpp"
#include "kernels/tuning.hpp"

namespace tuisku {

#if TUISKU_CPU_VARIANT
/// Rows that lie `stride` apart, in whole vectors. A row's last vector overlaps its neighbour, which costs less than a
/// scalar remainder.
template <int Lanes, class Body, class Ask>
[[gnu::flatten]] void run_rows(const Body body, const Ask ask, std::ptrdiff_t first, std::ptrdiff_t length, int rows,
                               std::ptrdiff_t stride) {
  if constexpr (Lanes > 1)
    if (length < Lanes) return run_rows<(Lanes > 4 ? 4 : 1)>(body, ask, first, length, rows, stride);
  for (int row = 0; row < rows; ++row, first += stride)
    for (std::ptrdiff_t done = 0; done < length; done += Lanes) {
      const std::ptrdiff_t start = first + std::min(done, length - Lanes);
      ask(start);
#pragma omp simd
      for (int lane = 0; lane < Lanes; ++lane) body(start + lane);
    }
}
#endif

struct AskNothing {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::ptrdiff_t /*index*/) const {}
};

/// A region in pieces, each one thread's work: a node on a GPU, and on a host a group of rows, which share the
/// work of finding a stencil's addresses.
class NodeLoop {
 public:
  NodeLoop() = default;
  NodeLoop(const Layout& layout, const Region& region, int band_rows)
      : row_(layout.stride[1]), plane_(layout.stride[2]), band_(band_rows / group_rows) {
    for (int b = 0; b < Region::most_boxes; ++b) {
      const Box& box = region.boxes[b];
      const Int3 n = box.extent();
      parts_[b] = {pieces_, box.empty() ? 0 : layout(box.low), n[0], n[1], n[2]};
      pieces_ += box.empty() ? 0 : (device_is_host ? 1 : n[0]) * ceil_div(n[1], int{group_rows}) * n[2];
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
    const auto [row, start] = group_at(part, device_is_host ? n : n / part.length);
#if TUISKU_CPU_VARIANT
    run_rows<simd_bytes / sizeof(Real)>(body, ask, start, part.length, std::min(part.rows - row, int{group_rows}),
                                        row_);
#else
    body(start + n % part.length);
#endif
  }

 private:
  static constexpr int group_rows = device_is_host ? 4 : 1;

  struct Part {
    int first_piece, first_node, length, rows, planes;
  };
  struct Group {
    int first_row;
    std::ptrdiff_t first_node;
  };

  /// A part's n-th. Bands of groups go through all planes in turn, so that the plane before is still in the cache.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Group group_at(const Part& part, unsigned n) const {
    const unsigned groups = ceil_div(part.rows, int{group_rows});
    const unsigned first = band_ < groups ? n / (band_ * part.planes) * band_ : 0;
    const unsigned rest = n - first * part.planes, in_band = std::min(band_, groups - first);
    const int row = int(first + rest % in_band) * group_rows;
    return {row, part.first_node + row * row_ + int(rest / in_band) * plane_};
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
