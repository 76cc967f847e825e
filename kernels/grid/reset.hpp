// The last part of the Gauss correction: where ρ is set to the particles' charge.
#pragma once

#include "kernels/grid/block.hpp"

namespace tuisku {

/// Gives each touched node an eighth of the value in each of this rank's cells around it.
void cells_to_nodes(const Block& block, const Array<double>& in_cells, const Array<double>& at_nodes);

/// charge += mismatch, where `marked` is not zero or `density` is under `least`.
void reset_charge(const Array<double>& marked, const Array<double>& density, double least,
                  const Array<double>& mismatch, const Array<double>& charge);

}  // namespace tuisku
