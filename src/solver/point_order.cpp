#include "src/solver/point_order.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/dense/tiles.hpp"

namespace tuisku {

// By recursive bisection along the longest axis, at whole tiles.
std::vector<int> compact_order(const std::vector<SurfacePoint>& points, const Mesh& mesh) {
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::vector pieces{std::pair(order.begin(), order.end())}; !pieces.empty();) {
    const auto [first, end] = pieces.back();
    pieces.pop_back();
    const std::ptrdiff_t tiles = ceil_div<std::ptrdiff_t>(end - first, tile_order);
    if (tiles <= 1) {
      std::sort(first, end);
      continue;
    }
    const auto along = [&](int a) {
      return [&points, a](int p, int q) { return std::pair(points[p].x[a], p) < std::pair(points[q].x[a], q); };
    };
    Real3 length{};
    for (int a = 0; a < 3; ++a) {
      const auto [low, high] = std::minmax_element(first, end, along(a));
      length[a] = (points[*high].x[a] - points[*low].x[a]) * mesh.h[a] * mesh.active()[a];
    }
    const auto middle = first + tiles / 2 * tile_order;
    std::nth_element(first, middle, end, along(int(std::max_element(length.begin(), length.end()) - length.begin())));
    pieces.insert(pieces.end(), {{first, middle}, {middle, end}});
  }
  return order;
}

}  // namespace tuisku
