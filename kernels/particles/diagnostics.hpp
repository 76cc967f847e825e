// What the output asks of the particles, and the step does not.
#pragma once

#include "kernels/particles/context.hpp"
#include "physics/green.hpp"

namespace tuisku {

/// Adds Σ S_i of one species, from this rank's cells. On a host the bits do not depend on the threads. 24 bytes a
/// particle.
void count_at_nodes(const ParticleContext& context, const Store& store, int species, const Array<double>& numbers);

/// Σ (v − centre) on each axis, Σ (v − centre)² on each, and the count.
using VelocitySums = std::array<double, 7>;
/// Of one species on this rank. 24 bytes a particle.
VelocitySums sum_velocities(const Store& store, int species, const Real3& centre);

/// How many particles of each species the conductors have absorbed nearest to each of their points.
struct Landings {
  Mesh mesh;  ///< in which positions wrap to the points
  Array<SurfacePoint> points;
  Array<std::int64_t> cells;   ///< that hold the points, numbered through the whole mesh, in rising order
  Array<int> order;            ///< the point in each of those
  Array<std::int64_t> counts;  ///< species by species
};

Landings make_landings(const Mesh& mesh, const std::vector<SurfacePoint>& points, int species);

/// Counts the mover buffer's movers that conductors have absorbed.
void count_landings(const Router& router, const MoverBuffer& movers, const Landings& landings);

}  // namespace tuisku
