// What surfaces send out: the deck's own materials, and those that are built in.
#pragma once

#include "src/deck/settings.hpp"

namespace tuisku {

/// The species that a built-in material sends out: the first kinetic electrons that are not ambient, or else the first
/// that are.
std::optional<int> emitted_electrons(const std::vector<SpeciesSettings>& species);

/// Notes that a surface sends out a species at some temperature.
void mark_emitted(int number, double temperature, Settings& settings);

/// Gives the walls and the bodies their materials, and reads the sunlight. The species must have been read.
void read_materials(const Json& deck, Settings& settings);

}  // namespace tuisku
