// The deck's collisions: their cross sections and their settings.
#pragma once

#include <functional>

#include "src/deck/schema/errors.hpp"
#include "src/deck/settings.hpp"

namespace tuisku {

/// Returns the bytes of a file that the deck names, or throws a Failure.
using FileReader = std::function<std::string(const std::string& name)>;

/// For a deck that has passed the structure rules. It has one for each entry with a gas, unless it adds an error.
GasTables load_cross_sections(const Json& deck, const FileReader& read_file, DeckErrors& errors);

/// The species must have been read. Without tables, the entries have none.
void read_collisions(const Json& deck, const GasTables& tables, Settings& settings);

}  // namespace tuisku
