// Booms and antennas in a shape that are thinner than the grid can tell.
#pragma once

#include "src/geometry/tree.hpp"

namespace tuisku {

struct ThinParts {
  double length = 0;     ///< of all of them together
  double thickness = 0;  ///< of the one with the longest triangle
  Real3 place{};         ///< on that one
};

/// The parts that are under `limit` thick in two directions. A plate is thin in only one, and the grid has its charge
/// right.
ThinParts find_thin_parts(const Tree& shape, double limit);

}  // namespace tuisku
