// A dielectric's surface within a cell. Across it the potential has a kink, which the shape functions lack.
#pragma once

#include "physics/moments.hpp"

namespace tuisku {

/// A charge on the surface goes to the cell's corners in these shares, which favour the side of the higher
/// permittivity. The surface's potential is the corners' in the same shares, plus `elastance` times its charge on a
/// unit area. Both are exact for a face that is parallel to the grid.
struct SurfaceShares {
  Corners shares;
  double elastance;

  /// At the place p in a cell of the edges h, whose corners lie in these permittivities.
  KOKKOS_INLINE_FUNCTION SurfaceShares(const Corners& permittivities, const Real3& p, const Real3& normal,
                                       const Real3& h)
      : shares(corner_shapes(p)) {
    double highest = 0, total = 0, outside = 0;
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) highest = std::max(highest, permittivities[n]);
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) {
      outside += permittivities[n] < highest ? shares[n] : 0;
      total += shares[n] *= permittivities[n];
    }
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) shares[n] /= total;
    elastance = norm(normal * h) * outside * (1 - outside) / total;
  }
};

/// The permittivities that a cut cell and the whole cell beside it must have, so that together they are right both
/// across the surface and along it. `mean` and `harmonic` are the cut cell's two means, and `whole` is the other's own.
/// Returns the cut cell's; the other gains what that is short of `mean`.
inline double cut_cell_permittivity(double mean, double harmonic, double whole) {
  const double half_sum = (mean + whole) / 2, product = (mean + whole) / (1 / harmonic + 1 / whole);
  return product / (half_sum + std::sqrt(std::max(0.0, half_sum * half_sum - product)));
}

}  // namespace tuisku
