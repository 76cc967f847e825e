// Where on the conductors the current lands.
#pragma once

#include "kernels/particles/surfaces/impacts.hpp"
#include "physics/green.hpp"

namespace tuisku {

/// How many particles of each species the conductors have absorbed nearest to each of their points, and then, if
/// any surface emits, how many they have sent out.
struct SurfaceTally {
  Mesh mesh;  ///< in which positions wrap to the points
  Array<SurfacePoint> points;
  Array<std::int64_t> cells;   ///< that hold the points, numbered through the whole mesh, in rising order
  Array<int> order;            ///< the point in each of those
  Array<std::int64_t> counts;  ///< list by list
  int conductors = 0;
};

KOKKOS_INLINE_FUNCTION Int3 wrapped_cell(const Mesh& mesh, const Real3& x, int step = 0) {
  Int3 cell{};
  for (int a = 0; a < 3; ++a) cell[a] = wrap(int(std::floor(x[a])) + step, mesh.cells[a]);
  return cell;
}

/// Points lie about a cell apart, so the cells around x nearly always hold the nearest.
KOKKOS_INLINE_FUNCTION int nearest_point(const SurfaceTally& tally, const Real3& x, int conductor) {
  const Mesh& mesh = tally.mesh;
  const int count = int(tally.points.size());
  int nearest = -1;
  double least = never;
  const auto consider = [&](int point) {
    Real3 apart = tally.points(point).x - x;
    for (int a = 0; a < 3; ++a)
      if (mesh.periodic(a)) apart[a] -= mesh.cells[a] * std::rint(apart[a] / mesh.cells[a]);
    const double distance = dot(apart * mesh.active(), apart);  // squared
    if (tally.points(point).conductor != conductor || distance >= least) return;
    least = distance;
    nearest = point;
  };
  const Int3 near[3]{wrapped_cell(mesh, x, -1), wrapped_cell(mesh, x), wrapped_cell(mesh, x, 1)};
  std::int64_t last_cell = -2;
  for (int around = 0, low = 0; around < 27; ++around) {
    const std::int64_t cell = ravel({near[around % 3][0], near[around / 3 % 3][1], near[around / 9][2]}, mesh.cells);
    const bool follows = cell == last_cell + 1;  // so that its points do too
    last_cell = cell;
    if (!follows) low = 0;
    for (int left = follows ? 0 : count; left > 0; left /= 2)  // a binary search, with no branch to mispredict
      low += tally.cells(low + left / 2) < cell ? left - left / 2 : 0;
    for (; low < count && tally.cells(low) == cell; ++low) consider(tally.order(low));
  }
  if (nearest < 0)
    for (int point = 0; point < count; ++point) consider(point);
  return nearest;
}

KOKKOS_INLINE_FUNCTION void tally_at(const SurfaceTally& tally, const Impact& at, int list) {
  if (tally.counts.size() == 0 || at.target < wall_count || at.target >= conductor_target(tally.conductors)) return;
  const int point = nearest_point(tally, at.x, at.target - wall_count);
  add_atomically(tally.counts(list * tally.points.size() + point), std::int64_t{1});
}

SurfaceTally make_surface_tally(const Mesh& mesh, const std::vector<SurfacePoint>& points, int lists, int conductors);

/// Adds this step's impacts on conductors.
void tally_impacts(const Impacts& impacts, const SurfaceTally& tally);

}  // namespace tuisku
