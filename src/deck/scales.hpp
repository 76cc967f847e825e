// The plain numbers that say how well a deck's step, cell and particles resolve its plasma.
#pragma once

#include <limits>

#include "src/deck/settings.hpp"

namespace tuisku {

/// Along the axes on which anything varies. Species without density are left out. None depends on `time`.
struct Scales {
  explicit Scales(const Settings& deck);

  Real3 edges{};  ///< of a cell; zero on a flat axis
  double longest_edge = 0;
  double plasma_frequency = 0;
  double debye_length = std::numeric_limits<double>::infinity();  ///< of the species that has the most response
  /// Γ: the energy of a macro-particle's own field over its kinetic energy, to within a constant. For one species at
  /// rest it is (h/λ_D)² over its particles in a cell. Species count by their ω_p².
  double noise = 0;

  /// The cells that a species crosses in unit time, at its thermal speed and its drift together.
  [[nodiscard]] double cell_rate(const SpeciesSettings& species) const;
};

}  // namespace tuisku
