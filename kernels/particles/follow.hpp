// The move of a particle that may meet a wall or a conductor.
#pragma once

#include "kernels/particles/context.hpp"
#include "physics/orbit.hpp"

namespace tuisku {

/// A straight move, in which a surface absorbs only a particle that can climb to its potential.
KOKKOS_INLINE_FUNCTION int move_straight(const ParticleContext& context, Particle& particle, int species, double time,
                                         bool kicked) {
  const Sheath& sheath = context.sheath;
  const Mesh& mesh = context.scene.mesh;
  const Int3 cell = cell_of(into_box(particle.x, mesh.cells));
  const Real3 p = particle.x - to_real(cell);
  const auto absorbs = [&](int target, const Real3& normal) {
    if (target < wall_count && !sheath.on_wall[target]) return true;
    const Species& kind = context.species(species);
    const Real3 half_kick = (kicked ? 0.5 : 0) * Acceleration(kind, mesh)(sheath.now(cell), p);
    const double speed = dot(particle.v - half_kick, normal);
    return kind.mass / 2 * speed * speed >= kind.charge * sheath.fall(target, cell, p);
  };
  return travel(particle, time * (particle.v * mesh.inverse_h()), context.scene, sheath.clearance_of(cell), absorbs)
      .target;
}

/// Moves a particle for a share of a step from this rank's cells, and returns its key. It has had its kick, or else it
/// enters through a wall. An entry that left the field out would give J a bias beside the wall, and ρ would drift.
KOKKOS_INLINE_FUNCTION int follow(const ParticleContext& context, Particle& particle, int species, double time,
                                  bool kicked) {
  const Sheath& sheath = context.sheath;
  const Mesh& mesh = context.scene.mesh;
  const double depth = sheath.depth_for(species),
               clearance = sheath.clearance_of(cell_of(into_box(particle.x, mesh.cells)));
  int target = out_of_reach;
  if (depth > 0 && (!kicked || !is_within(time * (particle.v * mesh.inverse_h()), mesh.h, clearance - depth)))
    target = follow_orbit(particle, time, kicked, context.species(species), context.scene, sheath);
  if (target == out_of_reach) target = move_straight(context, particle, species, time, kicked);
  return target < 0 ? context.router.key(particle.x, species, false) : context.router.absorbed(species, target);
}

/// Shifts a particle for the Gauss correction, unless it would meet a surface, and returns its key. In a sheath the
/// particle keeps its energy, or else every shift would lift a burst of particles over the barrier.
KOKKOS_INLINE_FUNCTION int follow_shift(const ParticleContext& context, Particle& particle, const Real3& distance,
                                        int species) {
  const Sheath& sheath = context.sheath;
  const Mesh& mesh = context.scene.mesh;
  const double clearance = sheath.clearance_of(cell_of(particle.x));
  Particle moved = particle;
  const Journey journey = travel(moved, distance, context.scene, clearance);
  if (journey.target < 0 && !journey.reflected &&
      (is_within(distance, mesh.h, clearance - sheath.depth) ||
       keep_energy(particle, distance, context.species(species), mesh, sheath)))
    particle.x = moved.x;
  return context.router.key(particle.x, species, false);
}

}  // namespace tuisku
