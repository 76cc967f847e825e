// The last stage of the conductors' set-up: their surface points, shared among the ranks.
#pragma once

#include "src/geometry/surface_points.hpp"
#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

/// What set-up knows of one conductor before it has its points.
struct Draft {
  Survey survey;
  Samples samples;
  std::optional<Wire> wire;
};

/// Gives each conductor its points, its count of them and its exposed area. Collective.
void place_all(const Communicator& comm, const std::vector<Draft>& drafts, const Problem& problem, SurfaceFit fit,
               Bodies& bodies);

}  // namespace tuisku
