// The program's own units: the shortest cell edge, the time step, one unit of the deck's potential, and ε0 = 1.
// They keep every number near one, whatever the deck's scale, and take dt out of each formula.
#pragma once

#include <cmath>

namespace tuisku {

/// Constants of nature in a deck's units.
struct Constants {
  double permittivity, elementary_charge, electron_mass, permeability;
};
inline constexpr Constants si_constants{8.8541878188e-12, 1.602176634e-19, 9.1093837139e-31,
                                        1.25663706127e-6};  // CODATA 2022
inline constexpr Constants normalized_constants{1, 1, 1, 1};

/// A deck's units in SI, and the real particles in what it counts as one.
struct SiScale {
  double length = 1, time = 1, potential = 1, charge = 1, number = 1;

  /// Normalized units are the Debye length and the inverse plasma frequency of electrons of a density and temperature.
  static SiScale normalized(double density, double volts) {
    const double e = si_constants.elementary_charge;
    const double length = std::sqrt(si_constants.permittivity * volts / (density * e)),
                 number = density * std::pow(length, 3);
    return {length, length / std::sqrt(e * volts / si_constants.electron_mass), volts, e * number, number};
  }
};

/// Each of the program's units, in the deck's.
struct Units {
  double length, time, permittivity;

  [[nodiscard]] constexpr double velocity() const { return length / time; }
  [[nodiscard]] constexpr double charge() const { return permittivity * length; }
  [[nodiscard]] constexpr double energy() const { return charge(); }
  [[nodiscard]] constexpr double force() const { return energy() / length; }
  [[nodiscard]] constexpr double current() const { return charge() / time; }
  [[nodiscard]] constexpr double mass() const { return energy() / (velocity() * velocity()); }
  [[nodiscard]] constexpr double electric_field() const { return 1 / length; }
  [[nodiscard]] constexpr double magnetic_field() const { return electric_field() / velocity(); }
};

/// c = dt²/4, the weight of the plasma's response in the implicit step.
inline constexpr double implicit_weight = 0.25;

}  // namespace tuisku
