// The messages of each exchange in an iteration, for all ranks of a plan. They come from the same pieces and owners
// that a run builds its exchanges from.
#pragma once

#include "src/sim/planning/plan.hpp"

namespace tuisku {

/// How many values go from one rank to another, by that pair of ranks.
using Flows = std::map<std::pair<int, int>, double>;

Flows reversed(const Flows& flows);

/// To each rank from the holders of its pieces.
Flows piece_flows(const Partition& partition, const std::function<std::vector<Piece>(int)>& pieces_of);

/// From the owners of the surface points to the ranks that have their cells. Where the plan only estimates the points,
/// a million samples of the surfaces stand for them. Collective.
Flows surface_flows(const Communicator& comm, const Plan& plan);

/// Between the owners of neighbouring copies of an array.
Flows array_flows(const Plan& plan);

}  // namespace tuisku
