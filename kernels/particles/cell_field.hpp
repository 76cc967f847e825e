// What a particle reads of its cell, and adds to the cell's corners.
#pragma once

#include "kernels/grid/block.hpp"
#include "physics/moments.hpp"

namespace tuisku {

/// The clearance of a cell that has no surface near it. Its square is still a number.
inline constexpr double endless_clearance = 1e100;

/// The coefficients of a potential in a cell.
KOKKOS_FORCEINLINE_FUNCTION Corners coefficients_in(Pointer<const double> potential, const Layout& layout,
                                                    const Int3& cell) {
  Corners f{};
  TUISKU_UNROLL
  for (int k = 0; k < 8; ++k) f[k] = potential[layout(cell) + layout.offset(corner_offset(k))];
  to_coefficients(f.data());
  return f;
}

/// Adds the shares to the corners of the cell at `low`, rounded to `quantum`. That is a power of two, so that they add
/// exactly, in any order.
KOKKOS_FORCEINLINE_FUNCTION void add_to_corners(Pointer<double> low, const Layout& layout, const Corners& shares,
                                                double quantum) {
  TUISKU_UNROLL
  for (int k = 0; k < 8; ++k)
    add_atomically(low[layout.offset(corner_offset(k))], std::rint(shares[k] / quantum) * quantum);
}

}  // namespace tuisku
