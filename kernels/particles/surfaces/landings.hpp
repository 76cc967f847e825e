// The charge that particles leave on dielectrics.
#pragma once

#include "kernels/particles/surfaces/impacts.hpp"
#include "kernels/particles/surfaces/insulators.hpp"

namespace tuisku {

void book_landings(const Impacts& impacts, const Insulators& insulators);

/// charge = quantum · landed, which it clears.
void take_landings(const Insulators& insulators, double quantum, const Array<double>& charge);

}  // namespace tuisku
