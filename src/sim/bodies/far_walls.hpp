// Where the bodies lie between far walls. A wall that is not far is then a plane of symmetry, and the bodies' mirror
// images count too.
#pragma once

#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

/// From which the far potential falls off: the middle of all conductors, or of a box without any.
Real3 centre_of(const Bodies& bodies, const Mesh& mesh);
/// The distance from there.
double nearest_far_wall(const Bodies& bodies, const Mesh& mesh);

/// A node's integral of per_area(wall) over its share of the far walls.
template <class PerArea>
double over_far_walls(const Mesh& mesh, const Int3& node, PerArea per_area) {
  double total = 0;
  for (int wall = 0; wall < wall_count; ++wall)
    if (mesh.far(wall) && mesh.on_wall(wall, node))
      total += 2 * mesh.node_volume(node) / mesh.h[wall / 2] * per_area(wall);
  return total;
}

/// For a conductor that is too near a far wall, for its own size or for that of all together.
std::optional<Warning> nearness_warning(const Problem& problem, const Bodies& bodies);

}  // namespace tuisku
