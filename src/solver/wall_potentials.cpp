#include "src/solver/wall_potentials.hpp"

namespace tuisku {
namespace {

/// A node where fixed walls meet has their mean.
Vector on_walls(const Domain& domain, const ByWall& potentials) {
  const Mesh& mesh = domain.mesh();
  Vector field = domain.field("tuisku::solver::wall_potential", domain.block().owned, [&](const Int3& node) {
    double total = 0;
    int walls = 0;
    for (int wall = 0; wall < wall_count; ++wall) {
      if (!mesh.fixed(wall) || !mesh.on_wall(wall, node)) continue;
      total += potentials[wall];
      ++walls;
    }
    return total / std::max(walls, 1);
  });
  domain.fill(field);
  return field;
}

}  // namespace

WallPotentials::WallPotentials(const Domain& domain, const ByWall& constants, const WallFlags& driven) {
  if (constants != ByWall{}) constant_ = on_walls(domain, constants);
  for (int wall = 0; wall < wall_count; ++wall) {
    ByWall alone{};
    alone[wall] = 1;
    if (driven[wall]) driven_[wall] = on_walls(domain, alone);
  }
}

void WallPotentials::add(const ByWall& drives, const Vector& potential) const {
  if (constant_) axpby(1, *constant_, 1, potential);
  for (const auto& [wall, shape] : driven_) axpby(drives[wall], shape, 1, potential);
}

void WallPotentials::own_totals(const Vector& charge, const Sums& sums) const {
  for (const auto& [wall, shape] : driven_) dot(shape, charge, sums.outlet(wall));
}

}  // namespace tuisku
