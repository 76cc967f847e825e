// A conductor in a uniform electric field E, such as the −u × B of a plasma that flows past it. It is an equipotential
// of φ − E·x, so φ on its surface is its own potential plus E·(x − x₀).
#pragma once

#include "physics/real3.hpp"

namespace tuisku {

/// Positions are in cells.
struct MotionalPotential {
  Real3 centre;
  double at_centre;
  Real3 slope;
  Real3 period;  ///< at which the conductor repeats along each axis; zero if it does not

  KOKKOS_INLINE_FUNCTION double operator()(const Real3& x) const {
    Real3 apart = x - centre;
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) apart[a] -= period[a] > 0 ? period[a] * std::rint(apart[a] / period[a]) : 0;
    return at_centre + dot(slope, apart);
  }
};

}  // namespace tuisku
