// One loop over a region's nodes, in the form that suits the back end.
#pragma once

#include "kernels/grid/region.hpp"
#include "kernels/simd.hpp"
#include "kernels/tuning.hpp"

namespace tuisku {

/// The base of what a loop does: out[i] = body(i). A node may be visited twice, so the body must not read `out`. A host
/// works in vectors of `Real`, and calls ask(i) before each, to prefetch.
template <class Out, class Arithmetic = Out>
struct NodeBody {
  using Real = Arithmetic;
  Pointer<Out> out;

  KOKKOS_FORCEINLINE_FUNCTION void ask(std::ptrdiff_t /*i*/) const {}
};

#if TUISKU_CPU_VARIANT

/// Rows that lie `stride` apart, in whole vectors. A row's last vector overlaps its neighbour, which costs less than a
/// scalar remainder.
template <int Lanes, class Body>
[[gnu::flatten]] void run_rows(const Body body, std::ptrdiff_t first, std::ptrdiff_t length, int rows,
                               std::ptrdiff_t stride) {
  if constexpr (Lanes > 1)
    if (length < Lanes) return run_rows<(Lanes > 4 ? 4 : 1)>(body, first, length, rows, stride);
  for (int row = 0; row < rows; ++row, first += stride)
    for (std::ptrdiff_t done = 0; done < length; done += Lanes) {
      const std::ptrdiff_t start = first + std::min(done, length - Lanes);
      body.ask(start);
#pragma omp simd
      for (int lane = 0; lane < Lanes; ++lane) body.out[start + lane] = body(start + lane);
    }
}

#endif

/// A task on a region, in pieces that are each one thread's work. On a host that is a group of rows, which share the
/// work of finding a stencil's addresses. On a GPU it is `Depth` nodes along z, which share that and half their loads
/// through the body's column<Depth>(first).
template <class Body, int Depth = 1>
class OnNodes {
 public:
  /// Each of the region's boxes must be at least `Depth` deep. `band_rows` is for a host.
  OnNodes(const Layout& layout, const Region& region, const Body& body, int band_rows = 0)
      : body_(body), row_(layout.stride[1]), plane_(layout.stride[2]), band_(band_rows / group_rows) {
    for (int b = 0; b < Region::most_boxes; ++b) {
      const Box& box = region.boxes[b];
      const Int3 n = box.extent();
      parts_[b] = {pieces_, box.empty() ? 0 : layout(box.low), n[0], n[1], n[2]};
      if (box.empty()) continue;
      pieces_ += device_is_host ? ceil_div(n[1], int{group_rows}) * n[2] : n[0] * n[1] * ceil_div(n[2], Depth);
    }
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int pieces() const { return pieces_; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    Part part = parts_[0];
    if (piece >= parts_[1].first_piece) {
      TUISKU_UNROLL
      for (int b = 1; b < Region::most_boxes; ++b)
        if (piece >= parts_[b].first_piece) part = parts_[b];
    }
    run(part, piece - part.first_piece);
  }

 private:
  static constexpr int group_rows = 4;

  struct Part {
    int first_piece, first_node, length, rows, planes;
  };

#if TUISKU_CPU_VARIANT
  /// Bands of groups go through all planes in turn, so that the plane before is still in the cache.
  void run(const Part& part, unsigned n) const {
    const unsigned groups = ceil_div(part.rows, int{group_rows});
    const unsigned first = band_ < groups ? n / (band_ * part.planes) * band_ : 0;
    const unsigned rest = n - first * part.planes, in_band = std::min(band_, groups - first);
    const int row = int(first + rest % in_band) * group_rows;
    run_rows<simd_bytes / sizeof(typename Body::Real)>(body_,
                                                       part.first_node + row * row_ + int(rest / in_band) * plane_,
                                                       part.length, std::min(part.rows - row, int{group_rows}), row_);
  }
#else
  /// A column's last piece overlaps the one before, and stores only its own nodes.
  KOKKOS_FORCEINLINE_FUNCTION void run(const Part& part, unsigned n) const {
    const unsigned line = n / part.length, layer = line / part.rows;
    const int own = int(layer) * Depth, start = std::min(own, part.planes - Depth);
    const std::ptrdiff_t first =
        part.first_node + int(n - line * part.length) + int(line - layer * part.rows) * row_ + start * plane_;
    if constexpr (Depth == 1) {
      body_.out[first] = body_(first);
    } else {
      const auto values = body_.template column<Depth>(first);
      TUISKU_UNROLL
      for (int k = 0; k < Depth; ++k)
        if (k >= own - start) body_.out[first + k * plane_] = values[k];
    }
  }
#endif

  Body body_;
  Part parts_[Region::most_boxes]{};
  int pieces_ = 0, row_, plane_;
  unsigned band_;
};

#if !TUISKU_CPU_VARIANT
template <class Task>
struct PieceForEachThread {
  Task task;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    if (const int piece = team.league_rank() * team.team_size() + team.team_rank(); piece < task.pieces()) task(piece);
  }
};
#endif

/// In a launch of its own.
template <int Depth = 1, class Body>
void launch_on_nodes(const char* label, const Layout& layout, const Region& region, const Body& body) {
  const TunedParameters parameters(Tunable::stencil, layout.size());
#if TUISKU_CPU_VARIANT
  const OnNodes<Body> task(layout, region, body, parameters[knob::band_rows]);
  submit(label, task, region.size());
#else
  const OnNodes<Body, Depth> task(layout, region, body);
  const int threads = parameters[knob::stencil_team_size];
  if (task.pieces() > 0)
    launch(label, Teams<device_team_size>(ceil_div(task.pieces(), threads), threads),
           PieceForEachThread<OnNodes<Body, Depth> >{task});
#endif
}

/// Puts the loop into a GPU's batch if it is small, and returns whether it was.
template <class Body>
bool batch_on_nodes(const Layout& layout, const Region& region, const Body& body) {
  if constexpr (!device_is_host) {
    if (!joins_batch(region.size())) return false;
    submit("", OnNodes<Body>(layout, region, body), region.size());
  }
  return !device_is_host;
}

/// In the batch or in a launch of its own.
template <class Body>
void submit_on_nodes(const char* label, const Layout& layout, const Region& region, const Body& body) {
  if (!batch_on_nodes(layout, region, body)) launch_on_nodes(label, layout, region, body);
}

}  // namespace tuisku
