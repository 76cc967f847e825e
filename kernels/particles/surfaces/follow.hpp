// The move of a particle that may meet a wall or a conductor.
#pragma once

#include "kernels/particles/surfaces/paths.hpp"
#include "physics/orbit.hpp"

namespace tuisku {

/// The policy of a run that has thin wires or dielectrics, or wants forces. Its kernels are apart, so that other runs
/// pay nothing.
struct Details {
  const Paths& paths;
  int species;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION WireField wires(const Int3& cell, const Real3& p) const {
    return paths.sheath.of_wires(cell, p);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool turns_back(int target, const Int3& cell, const Real3& p, const Real3& v,
                                                       double of_wires) const {
    const Species& kind = paths.species(species);
    return paths.sheath.wires.turn_back(target - wall_count, species, paths.sheath.layout(cell), p, v,
                                        2 * kind.charge / kind.mass,
                                        of_wires + cell_potential(paths.sheath.now(cell).data(), p));
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_dielectric(int target) const { return paths.insulators.has(target); }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double of_dielectric(int target, const Int3& cell, const Real3& p,
                                                            const Real3& normal) const {
    return is_dielectric(target) ? paths.insulators.potential(pointer(paths.sheath.potential), cell, p, normal) : 0;
  }
  KOKKOS_INLINE_FUNCTION void push(int target, const Real3& x, const Real3& lost) const {
    paths.impulses.add(paths.scene, target, species, x, lost);
  }
};

struct Plain : NoDetails {
  KOKKOS_FORCEINLINE_FUNCTION Plain(const Paths& /*paths*/, int /*species*/) {}
};

/// What the charge on a coating or a dielectric adds to the potential where a straight move from a cell meets it at x.
/// A particle that has gone beyond the sheath's reach is too fast to mind it.
template <class Policy>
KOKKOS_INLINE_FUNCTION double of_charge_on_path(const Sheath& sheath, const Mesh& mesh, const Policy& details,
                                                int target, const Int3& start, const Real3& start_place, const Real3& x,
                                                const Real3& normal) {
  if (!sheath.faces.covers(target - wall_count) && !details.is_dielectric(target)) return 0;
  Int3 cell = cell_of(x);
  const Real3 p = x - to_real(cell);
  TUISKU_UNROLL
  for (int a = 0; a < 3; ++a) {
    if (const int apart = cell[a] - start[a]; mesh.periodic(a) && 2 * std::abs(apart) > mesh.cells[a])
      cell[a] -= apart > 0 ? mesh.cells[a] : -mesh.cells[a];
    if (std::abs(cell[a] - start[a]) > sheath.reach)
      return details.is_dielectric(target) ? -sheath.fall(target, start, start_place) : 0;
  }
  return sheath.across_coating(target, cell, p, normal) + details.of_dielectric(target, cell, p, normal);
}

/// A straight move, in which a surface absorbs only a particle that can climb to its potential. Returns that surface.
template <class Policy>
KOKKOS_INLINE_FUNCTION int move_straight(const Paths& paths, Particle& particle, int species, double time,
                                         bool kicked) {
  const Sheath& sheath = paths.sheath;
  const Mesh& mesh = paths.scene.mesh;
  const Int3 cell = cell_of(into_box(particle.x, mesh.cells));
  const Real3 p = particle.x - to_real(cell);
  const Policy details{paths, species};
  const auto absorbs = [&](int target, const Real3& normal) {
    if (target < wall_count && !sheath.on_wall[target]) return true;
    const Species& kind = paths.species(species);
    const Real3 v = particle.v - (kicked ? 0.5 : 0) * Acceleration(kind, mesh)(sheath.now(cell), p);
    const Real3 outward = (dot(particle.v, normal) > 0 ? -1 : 1) * normal;
    const double fall = sheath.fall(target, cell, p) - details.wires(cell, p).potential +
                        of_charge_on_path(sheath, mesh, details, target, cell, p, particle.x, outward);
    const double speed = dot(v, normal), left = kind.mass / 2 * speed * speed - kind.charge * fall;
    details.push(target, particle.x, left >= 0 ? particle.v : 2 * dot(particle.v, normal) * normal);
    if (left >= 0) particle.v = with_normal_speed(v, normal, 2 * left / kind.mass, dot(particle.v, normal));
    return left >= 0;
  };
  return travel(particle, time * (particle.v * mesh.inverse_h()), paths.scene, sheath.clearance_of(cell), absorbs)
      .surface;
}

/// Whether a particle's move for a share of a step reaches into a sheath in which its species takes sub-steps.
KOKKOS_INLINE_FUNCTION bool takes_orbit(const Paths& paths, const Particle& particle, int species, double time) {
  const Mesh& mesh = paths.scene.mesh;
  const double depth = paths.sheath.depth_for(species);
  return depth > 0 && !is_within(time * (particle.v * mesh.inverse_h()), mesh.h,
                                 paths.sheath.clearance_of(cell_of(into_box(particle.x, mesh.cells))) - depth);
}

/// Moves a particle for a share of a step from this rank's cells, and returns its route. It has had its kick, or else
/// it enters through a wall. An entry that left the field out would give J a bias beside the wall, and ρ would drift.
template <class Policy>
KOKKOS_INLINE_FUNCTION Route follow(const Paths& paths, Particle& particle, int species, double time, bool kicked) {
  const Sheath& sheath = paths.sheath;
  int surface = out_of_reach;
  if (kicked ? takes_orbit(paths, particle, species, time) : sheath.depth_for(species) > 0)
    surface = follow_orbit(particle, time, kicked, paths.species(species), paths.scene, sheath, Policy{paths, species});
  if (surface == out_of_reach) surface = move_straight<Policy>(paths, particle, species, time, kicked);
  return surface < 0 ? paths.router.to_bin(particle.x, species) : paths.router.absorbed(species, surface);
}

/// The same, or only the first half of a step for a particle that `halts` to collide.
template <class Policy>
KOKKOS_INLINE_FUNCTION Route follow_step(const Paths& paths, Particle& particle, int species, bool halts, double time,
                                         bool kicked) {
  const bool is_behind = halts && takes_orbit(paths, particle, species, 0.5);
  const Route route = follow<Policy>(paths, particle, species, halts ? 0.5 : time, kicked);
  return halts && !route.is_absorbed() ? paths.router.in_gas(species, is_behind) : route;
}

/// Shifts a particle for the Gauss correction, unless it would meet a surface, and returns its route. In a sheath the
/// particle keeps its energy, or else every shift would lift a burst of particles over the barrier.
template <class Policy>
KOKKOS_INLINE_FUNCTION Route follow_shift(const Paths& paths, Particle& particle, const Real3& distance, int species) {
  const Sheath& sheath = paths.sheath;
  const Mesh& mesh = paths.scene.mesh;
  const double clearance = sheath.clearance_of(cell_of(particle.x));
  Particle moved = particle;
  const PathEnd path = travel(moved, distance, paths.scene, clearance);
  if (path.surface < 0 && !path.reflected &&
      (is_within(distance, mesh.h, clearance - sheath.depth) ||
       keep_energy(particle, distance, paths.species(species), mesh, sheath, Policy{paths, species})))
    particle.x = moved.x;
  return paths.router.to_bin(particle.x, species);
}

}  // namespace tuisku
