// The plain numbers that say how well a deck's step, cell and particles resolve its plasma.
#pragma once

#include <limits>

#include "src/deck/settings.hpp"

namespace tuisku {

/// Along the axes on which anything varies. Species without density are left out. None depends on `time`.
struct Scales {
  explicit Scales(const Settings& deck);

  Real3 edges{};  ///< of a cell; zero on a flat axis
  int dimensions = 0;
  double longest_edge = 0, shortest_edge = HUGE_VAL;
  double diagonal = 0;  ///< of the box
  double plasma_frequency = 0;
  double highest_frequency = 0;  ///< of a wave on the grid: ω_p, unless Boltzmann species screen it
  /// Of the Boltzmann species, or else of the species that has the most response.
  double debye_length = std::numeric_limits<double>::infinity();
  /// Γ: the energy of a macro-particle's own field over its kinetic energy, to within a constant. For one species at
  /// rest it is (h/λ_D)² over its particles in a cell. Species count by their ω_p², and Boltzmann species screen that
  /// field.
  double noise = 0;

  /// The Γ that a plasma beside a surface can bear.
  static constexpr double most_noise_in_3d = 7;
  [[nodiscard]] double most_noise() const { return dimensions == 3 ? most_noise_in_3d : (dimensions == 2 ? 1 : 0.1); }

  /// The cells that a species crosses in unit time, at its thermal or sound speed and its drift together.
  [[nodiscard]] double cell_rate(const SpeciesSettings& species) const;
};

/// Infinite without a magnetic field. A speed-up does not change it.
double gyroradius(const Settings& deck, const SpeciesSettings& species, double speed);

/// The highest temperature of the ambient species, in the deck's unit.
double hottest_volts(const Settings& deck);

/// That or, if they are cold, the highest energy of their flow.
double plasma_volts(const Settings& deck);

/// The speed at which a species has the hottest one's temperature.
double sound_speed(const Settings& deck, const SpeciesSettings& species);

/// Over which the plasma screens a body's far field: the Debye length at `plasma_volts`. Colder ions are drawn in too
/// fast to shorten it. Infinite in a vacuum.
double screening_length(const Settings& deck);

/// The time that a species takes to cross the box, at its drift and the speed of sound.
struct Transit {
  std::string species;
  double steps = 0;
};
/// No steps if no species moves.
Transit slowest_transit(const Settings& deck);

/// One of the limits on a step: rate · dt may be `most` at most.
struct StepLimit {
  double rate, most;
  std::string what, effect;
  std::string name = "step", other_cure;
  double margin = 1;  ///< by which `dt: auto` stays under it
};

/// For a value that the program chooses or advises, and that a user may type.
double three_digits_under(double x);

}  // namespace tuisku
