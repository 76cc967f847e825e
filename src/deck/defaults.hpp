// The defaults that depend on other keys.
#pragma once

#include "src/base/json.hpp"

namespace tuisku {

/// Those that the structure rules need: each species' `loading`, and a `particles_per_cell` that may be `auto`.
void fill_in_species(Json& deck);

/// The rest, for a deck that has passed all its rules.
void fill_in_run(Json& deck);

}  // namespace tuisku
