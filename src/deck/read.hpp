// From a resolved deck to its structs. Only this folder looks keys up by name.
#pragma once

#include "src/base/json.hpp"
#include "src/deck/settings.hpp"

namespace tuisku {

/// Of a deck that has passed its rules. A step or a length of the run that is not yet a number reads as zero, and
/// such a count of particles as one.
Settings read_settings(const Json& deck, const DeckData& data = {});

/// These read a part, and throw Json::exception if a value that they need was found wrong.
SpeciesSettings read_species(const Json& deck, const Json& species);
WallSettings read_wall(const Json& deck, int wall);
/// The waveform in a conductor's `potential`: its bias, its source, or else the whole of it.
const Json& source_of(const Json& potential);
bool is_floating(const Json& potential);
ShapeSettings read_shape(const Json& body);
/// The conductors, and then the dielectrics.
std::vector<std::string> names_of_bodies(const Json& deck);
std::vector<std::string> names_in(const Json& one_or_more);
bool is_boltzmann(const Json& species);
/// `same_places_as` counts only between kinetic species, so that one `--set` can change a species' model.
bool shares_places(const Json& deck, const Json& species);

/// A wall's entry, from its own key or else its axis's; "periodic" if neither is there.
Json wall_of(const Json& deck, int wall);

std::vector<std::string> keys_of(const Json& map);

}  // namespace tuisku
