// New particles, loaded at the start or let in through open walls. Both go to the mover buffer.
#pragma once

#include "kernels/particles/context.hpp"
#include "physics/distributions.hpp"

namespace tuisku {

/// Loads one species in the tiles first ≤ tile < end, except inside the conductors that `solid` lists.
void load(const ParticleContext& context, int species, const Population& population, const Array<int>& solid,
          int first_tile, int end_tile, MoverBuffer& movers);

/// Lets one step's flux of a species in through this rank's part of a wall, except where a solid conductor covers it.
void inject(const ParticleContext& context, int species, const Population& population, const Array<int>& solid,
            int wall, std::int64_t step, MoverBuffer& movers);

/// For each tile, the least clearance of its cells.
Array<double> tile_clearance(const Tiling& tiling, const Sheath& sheath);

}  // namespace tuisku
