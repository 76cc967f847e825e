// A species that is in equilibrium with the potential, and so needs no particles.
#pragma once

#include "physics/real3.hpp"

namespace tuisku {

/// Its density goes as exp(x), with x = −qφ/kT. Where it is attracted, that is continued as 1 + x, which is the
/// orbital-motion limit of a sphere's current and cannot overflow.
struct BoltzmannSpecies {
  double charge_density;  ///< at φ = 0
  double per_volt;        ///< x/φ

  /// Over its value at φ = 0. The flux to a surface at φ has the same factor.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double density(double potential) const {
    const double x = per_volt * potential;
    return x < 0 ? std::exp(x) : 1 + x;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double potential_at(double density) const {
    return (density < 1 ? std::log(density + 1e-300) : density - 1) / per_volt;
  }
  /// The derivative by φ of that density, from its value.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double slope(double density) const {
    return per_volt * (density < 1 ? density : 1);
  }
  /// Whose gradient balances the field's pull on it.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double pressure(double potential) const {
    const double x = per_volt * potential;
    return -charge_density / per_volt * (x < 0 ? std::exp(x) : 1 + x + x * x / 2);
  }
  /// −∫ φ dρ from φ = 0: what a unit volume of it has taken from the field.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double free_energy(double potential) const {
    const double x = per_volt * potential;
    return -charge_density / per_volt * (x < 0 ? x * std::exp(x) - std::expm1(x) : x * x / 2);
  }
};

}  // namespace tuisku
