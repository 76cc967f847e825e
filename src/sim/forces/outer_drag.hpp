// The drag from the plasma beyond the far walls. A small body bends the paths of particles that never enter its box,
// out to the screening length, and their wake pulls on it. They are taken to follow Coulomb orbits.
#pragma once

#include "src/io/history.hpp"
#include "src/io/report/report.hpp"
#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

/// That wake's field at the conductors, if they have this charge in the box. It is zero without far walls.
Real3 outer_field(const Problem& problem, const Bodies& bodies, double charge);

/// Widens the errors of the mean forces by the pull of the conductors' own images in the far walls, which are not
/// exact.
void add_image_errors(const Problem& problem, const Bodies& bodies, const Table& rows, std::vector<MeanValue>& forces);

/// If the deck wants forces, and the conductors' mean charge in these rows is too large for such orbits.
std::optional<Warning> outer_drag_warning(const Problem& problem, const Bodies& bodies, const Table& rows);

}  // namespace tuisku
