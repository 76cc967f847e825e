// The last part of the Gauss correction: where ρ is brought to the particles' charge.
#pragma once

#include "kernels/arrays.hpp"

namespace tuisku {

/// reset = share · mismatch where `density` is under `least`, and zero elsewhere.
void select_reset(const Array<double>& density, double least, double share, const Array<double>& mismatch,
                  const Array<double>& reset);

}  // namespace tuisku
