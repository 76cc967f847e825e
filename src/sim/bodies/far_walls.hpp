// Where the bodies lie between far walls. A wall that is not far is then a plane of symmetry, and the bodies' mirror
// images count too.
#pragma once

#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

/// From which the far potential falls off: the middle of all conductors, or of a box without any.
Real3 centre_of(const Bodies& bodies, const Mesh& mesh);

/// For a conductor that is too near a far wall, for its own size or for that of all together.
std::optional<Warning> nearness_warning(const Problem& problem, const Bodies& bodies);

}  // namespace tuisku
