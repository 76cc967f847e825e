// The space-charge limit within the first cell of a source, where the grid has no room for a virtual cathode.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>

namespace tuisku {

/// Whether a new particle gets over the virtual cathode: the gap must be able to carry all the faster ones.
///
/// A gap g carries the current density (2/9)(m/q)(v₀ + v₁)³/g² between the speeds v₀ and v₁ (Jaffé 1944). With a
/// Maxwellian flux's mean speed for v₀, that is Langmuir's (1923) warm diode to first order. `offered` is what the
/// source's current would need of (v₀ + v₁)³, and `gain` is what the gap adds to a speed's square. `draw` is the
/// particle's thermal speed along the normal, in thermal speeds, and ranks it even if the source is cold.
KOKKOS_INLINE_FUNCTION bool passes_space_charge(double offered, double gain, double speed, double thermal_speed,
                                                double draw) {
  const double variance = thermal_speed * thermal_speed, first = speed * speed + M_PI / 2 * variance;
  const double sum = std::sqrt(first) + std::sqrt(std::max(0.0, first + variance * draw * draw + gain));
  return offered * std::exp(-draw * draw / 2) <= sum * sum * sum;
}

/// The square of the plane gap that carries the current density of a wire, out to `gap` from its surface (Langmuir and
/// Blodgett 1923).
inline double squared_gap_of_wire(double radius, double gap) {
  const double g = std::min(2.5, std::log1p(gap / radius));
  const double beta = std::min(1.0, g * (1 + g * (-0.4 + g * (0.091667 + g * (-0.014242 + g * 0.001679)))));
  return radius * (radius + gap) * beta * beta;
}

}  // namespace tuisku
