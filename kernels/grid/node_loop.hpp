// One loop over a box of nodes, in the form that suits the back end.
#pragma once

#include "kernels/grid/block.hpp"
#include "kernels/simd.hpp"

namespace tuisku {

/// A row in whole vectors. The last one overlaps its neighbour, which costs less than a scalar remainder.
template <int Lanes, class Body>
[[gnu::flatten]] void run_row(const Body body, std::ptrdiff_t first, std::ptrdiff_t count) {
  if constexpr (Lanes > 1)
    if (count < Lanes) return run_row<(Lanes > 4 ? 4 : 1)>(body, first, count);
  for (std::ptrdiff_t done = 0; done < count; done += Lanes) {
    const std::ptrdiff_t start = first + std::min(done, count - Lanes);
#pragma omp simd
    for (int lane = 0; lane < Lanes; ++lane) body(start + lane);
  }
}

/// Runs body(index) at each node of a box: by rows of vectors of Real on a host, one thread a node on a device.
/// A node may be visited twice, so the body must not read what it writes.
template <class Real, class Body>
void for_each_node(const char* label, const Layout& layout, const Box& box, Body body) {
  if (box.empty()) return;
  if constexpr (device_is_host) {
    const Int3 n = box.extent();
    Kokkos::parallel_for(label, HostRange(0, n[1] * n[2]), [&](int row) {
      run_row<simd_bytes / sizeof(Real)>(body, layout({box.low[0], box.low[1] + row % n[1], box.low[2] + row / n[1]}),
                                         n[0]);
    });
  } else {
    Kokkos::parallel_for(
        label, Range(0, box.size()), KOKKOS_LAMBDA(std::int64_t n) { body(layout(box[n])); });
  }
}

}  // namespace tuisku
