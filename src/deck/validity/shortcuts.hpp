// Where the shortcuts to a steady state hold: speed-ups, Boltzmann species and thin wires. docs/validation.md has the
// runs behind the limits.
#pragma once

#include "src/base/warning.hpp"
#include "src/deck/settings.hpp"

namespace tuisku {

/// What `speedup: auto` gives a species: from half to all of the fastest one's speed, as the step allows, and less for
/// a flow that would drive waves.
double automatic_speedup(const Settings& deck, const SpeciesSettings& species);

/// Adds at most one warning each of the names `speedup`, `boltzmann` and `wire`.
void warn_of_shortcuts(const Settings& deck, Warnings& warnings);

/// For a speed-up or faster charging in a deck that they would make wrong.
std::optional<Warning> speedup_warning(const Settings& deck);

/// For conductors of these areas, if they would hide a Boltzmann species from each other.
std::optional<Warning> shadow_warning(const Settings& deck, const std::vector<double>& areas);

/// For a surface at this potential, if it attracts a Boltzmann species.
std::optional<Warning> attraction_warning(const Settings& deck, const std::string& surface, double potential);

}  // namespace tuisku
