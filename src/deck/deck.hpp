// A checked deck, in the user's units.
#pragma once

#include <filesystem>

#include "physics/mesh.hpp"
#include "physics/units.hpp"
#include "src/deck/schema.hpp"

namespace tuisku {

inline const std::array<std::string, wall_count> wall_names{"x_low", "x_high", "y_low", "y_high", "z_low", "z_high"};
inline const std::array<std::string, 5> shape_names{"sphere", "box", "cylinder", "disc", "stl"};

struct Deck {
  std::filesystem::path file;
  Json values;        ///< with every default filled in
  DeckErrors errors;  ///< knows each key's line, for faults that show only in set-up
};

/// Throws a Failure that lists every mistake.
Deck parse_deck(const std::filesystem::path& file, const std::string& text, const std::vector<std::string>& overrides);

/// Notes the mistakes that lie between keys. Rules that need a value already found wrong are passed over.
void apply_rules(const Json& deck, DeckErrors& errors);

std::vector<std::string> keys_of(const Json& map);

/// A wall's settings, from its own key or else its axis's; "periodic" if neither is there.
Json wall_of(const Json& deck, int wall);
/// The names of history.csv's columns, and of its last ones: the currents, and then the moments.
std::vector<std::string> history_columns(const Json& deck);
std::vector<std::string> current_columns(const Json& deck);
std::vector<std::string> moment_columns(const Json& deck);
inline constexpr int total_energy_column = 4;

/// One real particle of a species, and its distribution, in the deck's units.
struct SpeciesValues {
  SpeciesValues(const Json& deck, const Json& species);

  double charge, mass, density;
  Real3 thermal_speed{}, drift;
  double plasma_frequency_squared;
};

Constants constants_of(const Json& deck);
SiScale si_scale_of(const Json& deck);

}  // namespace tuisku
