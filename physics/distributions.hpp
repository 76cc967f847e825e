// Where the particles of a species start, and how those that come through an open wall move.
#pragma once

#include <algorithm>

#include "physics/kappa.hpp"
#include "physics/mesh.hpp"
#include "physics/push.hpp"
#include "physics/tags.hpp"

namespace tuisku {

enum class Loading { even, random, quiet };

/// A drifting Maxwellian or kappa distribution of uniform density, times 1 + amplitude·cos(k·x).
struct Population {
  Random random;
  int per_cell;
  Loading loading;
  Real3 thermal_speed, drift;
  double amplitude;
  Int3 mode;              ///< waves per box
  Random places;          ///< of random loading, which two species may share
  bool has_tags = false;  ///< see tags.hpp
  Kappa kappa{};
  double share = 1;  ///< of `per_cell` that thinning has left
};

/// The root in [low, high] of a rising function, by Newton's method kept inside the bracket.
/// value_and_slope(x) returns both.
template <class Function>
KOKKOS_INLINE_FUNCTION double rising_root(Function value_and_slope, double low, double high, double x) {
  for (int iteration = 0; iteration < 100; ++iteration) {
    const std::array<double, 2> f = value_and_slope(x);
    (f[0] < 0 ? low : high) = x;
    const double newton = f[1] > 0 ? x - f[0] / f[1] : high + 1;
    const bool bracketed = newton >= low && newton <= high;
    if (bracketed && std::abs(newton - x) < 1e-9) return newton;
    x = bracketed ? newton : (low + high) / 2;
  }
  return x;
}

KOKKOS_INLINE_FUNCTION double normal_density(double x) { return std::exp(-x * x / 2) / std::sqrt(2 * pi); }
KOKKOS_INLINE_FUNCTION double normal_tail(double x) { return std::erfc(x / std::sqrt(2.0)) / 2; }

/// The value that a standard normal variable stays under with the given probability.
KOKKOS_INLINE_FUNCTION double normal_quantile(double probability) {
  const double tail = std::max(std::min(probability, 1 - probability), 1e-17);
  const auto excess = [=](double x) { return std::array<double, 2>{tail - normal_tail(x), normal_density(x)}; };
  const double x = rising_root(excess, 0, 9, 0.8 * std::sqrt(-2 * std::log(2 * tail)));
  return probability < 0.5 ? -x : x;
}

/// The flux, at speeds above w, of a unit Maxwellian that drifts at s.
KOKKOS_INLINE_FUNCTION double flux_above(double w, double s) { return s * normal_tail(w - s) + normal_density(w - s); }

/// The one-way flux through a plane, per unit density.
KOKKOS_INLINE_FUNCTION double one_way_flux(double thermal_speed, double drift) {
  return std::max(0.0, thermal_speed > 0 ? thermal_speed * flux_above(0, drift / thermal_speed) : drift);
}

/// The speed that the given share of that flux exceeds.
KOKKOS_INLINE_FUNCTION double flux_quantile(double share, double thermal_speed, double drift) {
  if (thermal_speed == 0) return drift;
  const double s = drift / thermal_speed, at_rest = std::sqrt(-2 * std::log(share));
  if (s == 0) return thermal_speed * at_rest;
  const double target = share * flux_above(0, s), peak = std::max(s, 0.0);
  const auto excess = [=](double w) {
    return std::array<double, 2>{target - flux_above(w, s), w * normal_density(w - s)};
  };
  return thermal_speed * rising_root(excess, std::max(peak - 9, 0.0), peak + 9, std::max(peak, at_rest));
}

KOKKOS_INLINE_FUNCTION double fraction(double x) { return x - std::floor(x); }

/// The axis along which the density varies, or else the first that is not flat.
constexpr int leading_axis(const Population& population, const Mesh& mesh) {
  for (int a = 0; a < 3; ++a)
    if (population.mode[a] != 0) return a;
  return mesh.flat(0) ? (mesh.flat(1) ? 2 : 1) : 0;
}

/// Moves a point of a uniform distribution along the leading axis, so that the density takes its perturbation.
KOKKOS_INLINE_FUNCTION Real3 perturb(Real3 x, const Population& population, const Mesh& mesh) {
  const int axis = leading_axis(population, mesh);
  if (population.amplitude == 0 || population.mode[axis] == 0) return x;
  const Real3 k = (2 * pi) * (to_real(population.mode) / to_real(mesh.cells));
  const double phase = dot(k, x), a = population.amplitude;
  const auto excess = [=](double turn) {
    return std::array<double, 2>{turn + a * std::sin(phase + turn), 1 + a * std::cos(phase + turn)};
  };
  const double moved = x[axis] + rising_root(excess, -1, 1, 0) / k[axis];
  x[axis] = mesh.cells[axis] * fraction(moved / mesh.cells[axis]);
  return x;
}

/// Particle `index` of a cell, at the start of a run.
///
/// An even start puts the same low-discrepancy lattice in every cell, mirrored about its centre, so that all nodes get
/// the same density at any count. Its velocities are random. A quiet start also has one particle in each equally
/// likely band of the leading velocity. Each band is then a beam of uniform density, and long waves get almost no
/// noise.
KOKKOS_INLINE_FUNCTION Particle loaded_particle(const Population& population, const Mesh& mesh, const Int3& cell,
                                                int index) {
  Random of_cell = population.random.branch(0).branch(ravel(cell, mesh.cells));
  Random own = of_cell.branch(index);
  Real3 p{}, normal{};
  const int a = leading_axis(population, mesh), b = next_axis(a), c = previous_axis(a);
  if (population.loading == Loading::quiet) {
    const double n = index + 0.5;
    p[a] = fraction(n * (std::sqrt(5.0) - 1) / 2);
    p[b] = fraction(n * std::sqrt(2.0));
    p[c] = fraction(n * std::sqrt(3.0));
    // A few beams would be a poor Maxwellian, so then each cell places its particles differently within the bands.
    const double jitter = population.per_cell < 256 ? of_cell.uniform() - 0.5 : 0;
    normal[a] = normal_quantile((n + jitter) / population.per_cell);
    normal[b] = normal_quantile(fraction(n * std::sqrt(7.0) + of_cell.uniform()));
    normal[c] = normal_quantile(fraction(n * std::sqrt(11.0) + of_cell.uniform()));
  } else {
    if (population.loading == Loading::even) {
      const double n = index - (population.per_cell - 1) / 2.0;
      p[a] = 0.5 + n / population.per_cell;
      p[b] = fraction(0.5 + n * (std::sqrt(5.0) - 1) / 2);
      p[c] = fraction(0.5 + n * std::sqrt(2.0));
    } else {
      Random place = population.places.branch(0).branch(ravel(cell, mesh.cells)).branch(index);
      for (double& coordinate : p) coordinate = place.uniform();
    }
    own.skip(3);
    const std::array<double, 2> pair = own.normal_pair();
    normal = {pair[0], pair[1], own.normal_pair()[0]};
  }
  for (int axis = 0; axis < 3; ++axis)
    if (mesh.flat(axis)) p[axis] = 0.5;
  if (population.has_tags) p = tagged(p, mesh, own.uniform());
  return {perturb(to_real(cell) + p, population, mesh),
          population.drift + population.kappa.scale(own) * (population.thermal_speed * normal)};
}

/// The particles in a cell's volume that a node sees of a population, half a step before they are loaded.
inline double smooth_count(const Population& population, const Mesh& mesh, const Int3& node) {
  const Real3 k = (2 * pi) * (to_real(population.mode) / to_real(mesh.cells));
  double amplitude = population.amplitude;
  for (const double own : k) amplitude *= own != 0 ? std::pow(std::sin(own / 2) / (own / 2), 2) : 1;
  return population.per_cell * (1 + amplitude * std::cos(dot(k, to_real(node) + 0.5 * (population.drift / mesh.h))));
}

constexpr double inward(int wall) { return wall % 2 == 0 ? 1 : -1; }

/// How many particles come through one cell's face on a wall in one step, on average.
inline double entries_per_face(const Population& population, const Mesh& mesh, int wall) {
  const int a = wall / 2;
  return population.share * population.per_cell / mesh.h[a] * population.kappa.mean_of([&](double scale) {
    return one_way_flux(scale * population.thermal_speed[a], inward(wall) * population.drift[a]);
  });
}

/// No one-way flux is above this sum of the drift's own and the thermal one.
KOKKOS_INLINE_FUNCTION double flux_bound(double thermal_speed, double drift) {
  return std::max(drift, 0.0) + thermal_speed * normal_density(0);
}

/// How many try to come through that face. Of a kappa distribution that drifts, `entering_scale` turns some away.
inline double trials_per_face(const Population& population, const Mesh& mesh, int wall) {
  if (population.kappa.is_maxwellian()) return entries_per_face(population, mesh, wall);
  const int a = wall / 2;
  return population.share * population.per_cell / mesh.h[a] *
         flux_bound(population.kappa.mean_scale * population.thermal_speed[a], inward(wall) * population.drift[a]);
}

/// The scale of the Maxwellian that a trial belongs to, or zero if it does not come.
KOKKOS_INLINE_FUNCTION double entering_scale(const Population& population, int wall, Random& random) {
  const Kappa& kappa = population.kappa;
  if (kappa.is_maxwellian()) return 1;
  const double thermal = population.thermal_speed[wall / 2], drift = inward(wall) * population.drift[wall / 2];
  const bool is_thermal = random.uniform() * flux_bound(kappa.mean_scale * thermal, drift) > drift;
  const double scale = kappa.scale(random, is_thermal);
  return random.uniform() * flux_bound(scale * thermal, drift) < one_way_flux(scale * thermal, drift) ? scale : 0;
}

/// A particle on the wall, as it comes through the face of `cell`.
KOKKOS_INLINE_FUNCTION Particle entering_particle(const Population& population, double scale, const Mesh& mesh,
                                                  int wall, const Int3& cell, Random& random) {
  const int a = wall / 2;
  const Real3 thermal_speed = scale * population.thermal_speed;
  const std::array<double, 2> normal = random.normal_pair();
  Particle particle{};
  for (int n = 0; n < 2; ++n) {
    const int b = n == 0 ? next_axis(a) : previous_axis(a);
    particle.x[b] = cell[b] + (mesh.flat(b) ? 0.5 : random.uniform());
    particle.v[b] = population.drift[b] + thermal_speed[b] * normal[n];
  }
  particle.x[a] = wall % 2 == 0 ? 0 : mesh.cells[a];
  particle.v[a] = inward(wall) * flux_quantile(random.uniform(), thermal_speed[a], inward(wall) * population.drift[a]);
  if (population.has_tags) particle.x = tagged(particle.x, mesh, random.uniform());
  return particle;
}

}  // namespace tuisku
