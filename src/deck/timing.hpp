// The two ways to give a run's step, and the two to give its length.
#pragma once

#include "src/deck/schema/errors.hpp"
#include "src/deck/settings.hpp"

namespace tuisku {

/// Turns each `auto` that bears on the step into a number, and `duration` into `steps`.
void resolve_time(Json& deck, const DeckData& data, DeckErrors& errors);

}  // namespace tuisku
