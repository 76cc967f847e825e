// The two ways to give a run's step, and the two to give its length.
#pragma once

#include "src/deck/schema.hpp"

namespace tuisku {

/// Turns `dt: auto` into a number, and `duration` into `steps`.
void settle_time(Json& deck, DeckErrors& errors);

}  // namespace tuisku
