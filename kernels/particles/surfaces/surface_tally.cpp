#include "kernels/particles/surfaces/surface_tally.hpp"

#include <numeric>

namespace tuisku {

SurfaceTally make_surface_tally(const Mesh& mesh, const std::vector<SurfacePoint>& points, int lists, int conductors) {
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  const auto cell = [&](int point) { return ravel(wrapped_cell(mesh, points[point].x), mesh.cells); };
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return cell(a) < cell(b); });
  std::vector<std::int64_t> cells(points.size());
  std::transform(order.begin(), order.end(), cells.begin(), cell);
  return {mesh,
          to_device("tuisku::surface_tally::points", points),
          to_device("tuisku::surface_tally::cells", cells),
          to_device("tuisku::surface_tally::order", order),
          zeros<std::int64_t>("tuisku::surface_tally::counts", points.size() * lists),
          conductors};
}

void tally_impacts(const Impacts& impacts, const SurfaceTally& tally) {
  if (tally.counts.size() == 0) return;  // spares a rank with no point near it the pass over its movers
  for_each_impact(
      "tuisku::surface_tally::add", impacts,
      KOKKOS_LAMBDA(const Impact& impact, Route& /*route*/) { tally_at(tally, impact, impact.species); });
}

}  // namespace tuisku
