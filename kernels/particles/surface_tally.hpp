// Where on the conductors the current lands.
#pragma once

#include "kernels/particles/context.hpp"
#include "physics/green.hpp"

namespace tuisku {

/// How many particles of each species the conductors have absorbed nearest to each of their points.
struct SurfaceTally {
  Mesh mesh;  ///< in which positions wrap to the points
  Array<SurfacePoint> points;
  Array<std::int64_t> cells;   ///< that hold the points, numbered through the whole mesh, in rising order
  Array<int> order;            ///< the point in each of those
  Array<std::int64_t> counts;  ///< species by species
};

SurfaceTally make_surface_tally(const Mesh& mesh, const std::vector<SurfacePoint>& points, int species);

/// Adds this step's impacts on conductors.
void tally_impacts(const ParticleContext& context, const MoverBuffer& movers, const SurfaceTally& tally);

}  // namespace tuisku
