// The rules that lie between a deck's keys. One that needs a value already found wrong is passed over.
#pragma once

#include "src/base/json.hpp"
#include "src/deck/schema/errors.hpp"

namespace tuisku {

/// Those that do not need the step or the run's length. A deck that passes them can be read into its structs.
void apply_structure_rules(const Json& deck, DeckErrors& errors);
/// The part of those that is about drives, materials and coatings.
void apply_surface_rules(const Json& deck, DeckErrors& errors);
/// The part that is about collisions.
void apply_collision_rules(const Json& deck, DeckErrors& errors);
void apply_device_rules(const Json& deck, DeckErrors& errors);

void apply_time_rules(const Json& deck, DeckErrors& errors);

}  // namespace tuisku
