// The dielectrics' surfaces, as particles see them.
#pragma once

#include <climits>

#include "kernels/grid/block.hpp"
#include "physics/dielectric.hpp"
#include "physics/travel.hpp"

namespace tuisku {

/// The arrays over the nodes are in the sheath's layout, but for `landed`, which is in the block's.
struct Insulators {
  int first_target = INT_MAX;
  Layout layout{}, block_layout{};
  Real3 h{};
  Real3 field{};  ///< what the uniform electric field takes off the potential across a cell
  Pointer<const double> permittivity{};
  Pointer<const double> density{};  ///< of the surfaces' charge
  Pointer<const double> quanta{};   ///< that a particle of each species brings
  Pointer<std::int64_t> landed{};   ///< in those, since it was last taken

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool exist() const { return first_target < INT_MAX; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool has(int target) const { return target >= first_target; }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION SurfaceShares shares_at(const Int3& cell, const Real3& p,
                                                               const Real3& normal) const {
    Corners around{};
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) around[n] = permittivity[layout(cell) + layout.offset(corner_offset(n))];
    return {around, p, normal, h};
  }

  /// Of the surface at the place p in a cell.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double potential(Pointer<const double> at_nodes, const Int3& cell,
                                                        const Real3& p, const Real3& normal) const {
    const SurfaceShares own = shares_at(cell, p, normal);
    double sum = dot(field, p);
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) {
      const int node = layout(cell) + layout.offset(corner_offset(n));
      sum += own.shares[n] * (at_nodes[node] - dot(field, to_real(corner_offset(n))) + own.elastance * density[node]);
    }
    return sum;
  }

  /// A particle that lands (sign +1) or is emitted (sign −1) in this rank's cells, if that is on a dielectric.
  KOKKOS_INLINE_FUNCTION void book(const Impact& at, double sign) const {
    if (!has(at.target)) return;
    const Int3 cell = cell_of(at.x);
    const SurfaceShares own = shares_at(cell, at.x - to_real(cell), at.normal);
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n)
      add_atomically(landed[block_layout(cell) + block_layout.offset(corner_offset(n))],
                     std::int64_t(std::rint(sign * quanta[at.species] * own.shares[n])));
  }
};

}  // namespace tuisku
