// The solver's tolerance, where the deck leaves it out.
#pragma once

#include "src/deck/settings.hpp"

namespace tuisku {

/// What a closed box's energy, a vacuum's capacitances and a benchmark are solved to.
inline constexpr double tight_tolerance = 1e-8;

/// Where surfaces absorb particles, no energy is conserved, and the particles' noise is far above that.
double default_tolerance(const Settings& deck);

}  // namespace tuisku
