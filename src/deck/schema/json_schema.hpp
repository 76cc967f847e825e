// The table of a deck's keys, for editors.
#pragma once

#include "src/base/json.hpp"

namespace tuisku {

/// JSON Schema, draft 7. It has the keys, types, ranges and defaults, and not the rules between keys. It asks for the
/// manual's spellings, where the program also takes others, such as `Implicit` or `1.0d-3`.
Json deck_json_schema();

}  // namespace tuisku
