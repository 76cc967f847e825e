// Where sunlight falls. Rays along the light, spread evenly over each cell's faces, find the surfaces in that cell, and
// are then traced back to the sun. That gives the cosine law, the shadows, and the lit side without any normal's sign.
#pragma once

#include "src/sim/surfaces/exposure.hpp"

namespace tuisku {

/// In some cells. What a cell has does not depend on the others.
EmittingSurfaces find_lit_surfaces(const Problem& problem, const Bodies& bodies, const Box& cells);

}  // namespace tuisku
