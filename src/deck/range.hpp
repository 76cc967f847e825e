// The range of step, cell and particles in which results are right to 10 %. docs/range.md has the runs behind it.
#pragma once

#include "src/base/warning.hpp"
#include "src/deck/settings.hpp"

namespace tuisku {

/// What a checked deck's numbers alone give reason to doubt.
Warnings range_warnings(const Settings& deck);

/// The longest step that raises no warning, to three digits. Infinite if nothing limits it.
double longest_step(const Settings& deck);

}  // namespace tuisku
