// Choosing the cuts between ranks, so that the slowest rank's step is shortest.
#pragma once

#include "src/comm/domain.hpp"

namespace tuisku {

/// The most that any rank has. The particles and the solver each wait for their fullest rank, so the two add.
struct Load {
  double particles, cells;

  [[nodiscard]] double cost(double particles_per_cell) const { return particles + particles_per_cell * cells; }
};

/// Cuts a row of weights into `parts` stretches of at least one, as nearly equal in weight as can be.
std::vector<int> cuts_by_weight(const std::vector<double>& weights, int parts);

struct Balance {
  Partition partition;
  Load load;
};

/// Of some partitions with the domain's blocks, from even cuts to even particles, the one that costs least. A cell
/// costs as much as `cell_cost` particles. `counts` are the particles in this rank's cells, with x running fastest.
/// Collective.
Balance best_balance(const Domain& domain, std::vector<double> counts, double cell_cost);

}  // namespace tuisku
