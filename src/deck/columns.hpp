// The columns of history.csv: each one's name, and where its value comes from.
#pragma once

#include <functional>

#include "src/deck/settings.hpp"

namespace tuisku {

/// The state of a run at one step, in the deck's units.
struct Observation {
  struct OfSpecies {
    double count;
    std::vector<double> currents, emitted, powers;  ///< of each target, since the observation before
    Real3 temperature, drift;                       ///< only if the deck asks for moments
    double absorbed_power, collision_power;         ///< with a gas, since the observation before
  };

  /// Since the observation before. `outer` is the part of the force that comes from beyond the far walls.
  struct Load {
    Real3 force, torque, outer;
  };

  /// Of its surface that particles can reach.
  struct OfDielectric {
    double potential, charge;
  };

  std::int64_t step;
  double time, field_energy, kinetic_energy;
  int iterations;
  double residual;
  std::vector<OfSpecies> species;
  std::vector<double> conductor_potentials, conductor_charges, surface_potentials;
  std::vector<double> circuit_currents, circuit_powers;            ///< of each target, since the observation before
  std::vector<std::array<double, process_kinds>> collision_rates;  ///< of each species in each gas, likewise
  std::vector<Load> loads;  ///< of each conductor, if the deck asks for any force
  std::vector<OfDielectric> dielectrics;
  std::vector<double> leaks;  ///< out of each conductor and dielectric, since the observation before

  [[nodiscard]] double total_energy() const { return field_energy + kinetic_energy; }
};

/// Of what has added up over some steps. Before the first step that is zero. A total of -0, which a negative
/// charge gives where nothing arrives, becomes 0, since the history would print its sign.
inline double per_step(double total, std::int64_t steps) {
  return total == 0 || steps == 0 ? 0 : total / double(steps);
}

struct Column {
  enum class Kind {
    state,       ///< at the row's own step
    level,       ///< the same, but its means are summed at every step
    energy,      ///< a state that goes as the square of a wave's amplitude
    last_solve,  ///< of the step before the row
    current,     ///< the mean over the steps since the row before
    rate,        ///< the same for a power, or for collisions
    force,       ///< the same for a force or a torque
  };

  std::string name;
  Kind kind;
  std::function<double(const Observation&)> value;

  [[nodiscard]] bool is_mean_over_steps() const {
    return kind == Kind::current || kind == Kind::rate || kind == Kind::force;
  }
};

std::vector<Column> history_columns(const Settings& deck);

std::vector<std::string> names_of(const std::vector<Column>& columns);
std::vector<double> row_of(const std::vector<Column>& columns, const Observation& observation);

}  // namespace tuisku
