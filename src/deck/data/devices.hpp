// The deck's magnets, dielectrics, sources and profiles.
#pragma once

#include "src/deck/schema/errors.hpp"
#include "src/deck/settings.hpp"

namespace tuisku {

/// One for each species, which is null if it has none or if that adds an error.
std::vector<std::shared_ptr<const Profile>> parse_profiles(const Json& deck, DeckErrors& errors);

/// The uniform field and the magnets.
void read_magnetic_field(const Json& deck, Settings& settings);
std::vector<DielectricSettings> read_dielectrics(const Json& deck);
/// The species, the conductors and their materials must have been read.
void read_sources(const Json& deck, Settings& settings);

}  // namespace tuisku
