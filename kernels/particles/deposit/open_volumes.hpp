// The volume that a fixed background fills.
#pragma once

#include "kernels/grid/block.hpp"
#include "physics/travel.hpp"

namespace tuisku {

/// Adds ∫ S_i over this rank's cells, outside the conductors that `solid` lists, in cell volumes. A sheath's charge is
/// a hundredth of a coarse cell's, so the parts of a cut cell are measured to about a thousandth.
void add_open_volumes(const Block& block, const Scene& scene, const Array<int>& solid, const Array<double>& volumes);

}  // namespace tuisku
