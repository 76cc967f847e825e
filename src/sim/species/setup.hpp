// A deck's species, in the program's units.
#pragma once

#include <array>
#include <memory>

#include "physics/distributions.hpp"
#include "src/deck/data/profile.hpp"
#include "src/sim/species/fluid.hpp"

namespace tuisku {

struct SpeciesSetup {
  Species particle;
  Population population;
  bool fill;
  bool shares_places;         ///< starts where another species does
  double weight;              ///< the particles that a macro-particle stands for
  double volts_per_variance;  ///< from a variance of its velocity to a temperature, in the deck's units
  double speedup;
  double sound_speed;                       ///< see SpeciesSettings
  std::shared_ptr<const FluidModel> fluid;  ///< null for a kinetic species, which has particles

  /// The true charge that one absorbed macro-particle brings. A fluid is counted in units of what its
  /// thermal flux brings to a unit area in a step.
  double absorbed_charge;
  bool ambient;          ///< if not, its population has no particles, and the thermal speed at which it is emitted
  int nominal_per_cell;  ///< the deck's, also if it is not ambient
  bool is_emitted;       ///< by some material
  double emitted_speed;  ///< the thermal speed of its hottest emission
  std::shared_ptr<const Profile> profile;  ///< or null

  /// A fluid's flux. That of particles is counted, and is zero here.
  [[nodiscard]] Flux flux(double potential) const { return fluid ? fluid->flux(potential) : Flux{}; }
  /// Adds the current of that flux to an area, and its derivative.
  void add_current(double area, double potential, std::array<double, 2>& sums) const {
    const auto [value, slope] = flux(potential);
    sums[0] += absorbed_charge * area * value;
    sums[1] += absorbed_charge * area * slope;
  }
};

}  // namespace tuisku
