// What comes in through a far wall. By Liouville's theorem, it has the distant plasma's distribution at the velocity
// that it had far away. Beyond the wall, the potential is taken to fall as 1/r from the bodies' centre.
#pragma once

#include "physics/distributions.hpp"

namespace tuisku {

/// One cell's face on such a wall, as one species sees it in one step.
struct FarFace {
  const Population& population;
  Real3 inward;   ///< its unit normal
  Real3 radial;   ///< the unit vector from the centre toward it
  double gain;    ///< −qφ/m
  double volume;  ///< the distant plasma's particles in its area times a unit length
  double most;    ///< trials, which keeps the counts in an integer
  Random random;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int count() const {
    if (is_at_rest()) return whole(volume * flux_at_rest());
    int total = 0;
    for_each_orbit([&](const Real3& /*v*/, Random& /*own*/) { ++total; });
    return total;
  }

  /// Calls visit(velocity, random) as often as `count` says.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each(Visit visit) const {
    if (!is_at_rest()) return for_each_orbit(visit);
    const double thermal = population.thermal_speed[0], depth = std::max(gain, 0.0) / (thermal * thermal);
    const Real3 across{inward[2], inward[0], inward[1]}, third = cross(inward, across);
    for (int n = 0, all = count(); n < all; ++n) {
      // The distant energy ε has the density (ε + depth) exp(−ε), and the direction follows the cosine law.
      Random own = random.branch(n);
      const double second = own.uniform() * (1 + depth), energy = -std::log(own.uniform() * std::min(second, 1.0));
      const double speed = thermal * std::sqrt(2 * (energy + depth)), squared_sine = own.uniform();
      const std::array<double, 2> around = own.turn();
      visit(speed * (std::sqrt(1 - squared_sine) * inward +
                     std::sqrt(squared_sine) * (around[0] * across + around[1] * third)),
            own);
    }
  }

 private:
  /// An isotropic Maxwellian at rest needs no orbits.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_at_rest() const {
    const Real3& thermal = population.thermal_speed;
    return population.kappa.is_maxwellian() && dot(population.drift, population.drift) == 0 &&
           thermal[0] == thermal[1] && thermal[0] == thermal[2];
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double flux_at_rest() const {
    const double thermal = population.thermal_speed[0], depth = gain / (thermal * thermal);
    return thermal * normal_density(0) * (depth > 0 ? 1 + depth : std::exp(depth));
  }
  /// Rounded at random.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int whole(double mean) const {
    return int(std::min(most, mean + Random(random).uniform()));
  }

  /// Each trial draws a distant velocity w. Two Coulomb orbits with that velocity pass through the face, one from each
  /// side of the centre (Sikivie and Wick 2002). With Y = 1 + 4 gain/(w² − w·r̂ |w|), they have the velocities
  /// (w + |w| r̂ ± √Y (w − |w| r̂))/2 and the densities (√Y ± 1)²/4√Y. The trial brings as many particles as their flux
  /// is worth, which is right in the mean for any number of trials.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_orbit(Visit visit) const {
    const Real3 &drift = population.drift, &thermal = population.thermal_speed;
    const double of_a_trial = std::max(dot(drift, inward), 0.0) + std::abs(dot(thermal, inward)) +
                              2 * std::abs(gain) / std::sqrt(dot(drift, drift) + dot(thermal, thermal));
    int left = int(most);
    for (int n = 0, trials = whole(volume * of_a_trial); n < trials; ++n) {
      Random own = random.branch(n);
      const double scale = population.kappa.scale(own);
      const Real3 distant = drift + scale * (thermal * own.normal_triple()), outgoing = norm(distant) * radial;
      const Real3 half_sum = 0.5 * (distant + outgoing), half_difference = 0.5 * (distant - outgoing);
      const double squared = 1 + 2 * gain / dot(half_difference, half_difference);
      if (!(squared > 0 && squared < never_reached)) continue;
      const double root = std::sqrt(squared), along = dot(half_sum, inward),
                   apart = root * dot(half_difference, inward);
      const double direct = (root + 1) * (root + 1) * std::max(along + apart, 0.0),
                   indirect = (root - 1) * (root - 1) * std::max(along - apart, 0.0);
      const int copies = int(std::min(double(left), (direct + indirect) / (4 * root * of_a_trial) + own.uniform()));
      left -= copies;
      for (int copy = 0; copy < copies; ++copy) {
        Random of_copy = own.branch(copy);
        const bool is_direct = of_copy.uniform() * (direct + indirect) < direct;
        visit(half_sum + (is_direct ? root : -root) * half_difference, of_copy);
      }
    }
  }

  static constexpr double never_reached = 1e300;  ///< but on the axis behind the centre
};

}  // namespace tuisku
