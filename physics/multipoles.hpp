// The potential of some charges far from them, past that of their sum: a dipole's and a quadrupole's.
#pragma once

#include "physics/real3.hpp"

namespace tuisku {

/// The moments are the sums of charge times x, y, z, then x², y², z², and then yz, zx, xy.
inline constexpr int multipole_moments = 9;

/// Of a unit charge at this place.
constexpr double moment_of(int moment, const Real3& x) {
  const int a = moment % 3;
  return moment < 3 ? x[a] : (moment < 6 ? x[a] * x[a] : x[next_axis(a)] * x[previous_axis(a)]);
}

/// Whether a moment changes its sign in a mirror across an axis.
constexpr bool is_odd(int moment, int axis) { return moment < 3 ? moment == axis : moment >= 6 && moment - 6 != axis; }

/// Of a unit moment.
inline double multipole_potential(int moment, const Real3& x) {
  const double r = norm(x), own = moment_of(moment, x);
  return (moment < 3 ? own : (moment < 6 ? (3 * own / (r * r) - 1) / 2 : 3 * own / (r * r))) / (4 * pi * r * r * r);
}

}  // namespace tuisku
