// The deck's shapes that count by their inside, and have no surface points: dielectrics, and the regions of sources.
#pragma once

#include "src/sim/bodies/bodies.hpp"
#include "src/sim/bodies/shape_reader.hpp"

namespace tuisku {

/// Adds the dielectrics' patches to the conductors' in `all`, and gives the bodies the rest. Collective.
void add_volumes(const ShapeReader& reader, const Deck& deck, const Problem& problem, std::vector<Patch>& all,
                 Bodies& bodies, DeckErrors& errors);

}  // namespace tuisku
