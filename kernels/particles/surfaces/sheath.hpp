// What a particle needs to know near a conductor, or near a wall that has a sheath.
#pragma once

#include "kernels/particles/cell_field.hpp"
#include "kernels/particles/store/tiling.hpp"
#include "kernels/particles/surfaces/faces.hpp"
#include "kernels/particles/surfaces/wires.hpp"
#include "physics/motion.hpp"
#include "physics/travel.hpp"

namespace tuisku {

/// The arrays over nodes and cells cover a rank's block and `reach` cells around it. All are empty in a box without
/// conductors or sheaths.
struct Sheath {
  Layout layout{};
  int reach = 0;
  double depth = 0;                        ///< how far from a surface the sheath is taken to be steep
  std::array<bool, wall_count> on_wall{};  ///< the walls that have one
  Array<double> mean_potential;
  Array<double> potential;   ///< for barriers: the step's own, or on coarse cells one nearer to the mean
  Array<double> clearance;   ///< per cell: no conductor is nearer than this, nor a wall with a sheath to its centre
  Array<int> orbits;         ///< per species: whether it is fast enough to need its orbit followed
  Array<double> potentials;  ///< of the targets
  Faces faces;
  Wires wires;
  Pointer<const MotionalPotential> motion{};  ///< of each conductor, or null

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool exists() const { return depth > 0; }
  /// Zero for a species that always moves straight.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double depth_for(int species) const {
    return exists() && orbits(species) != 0 ? depth : 0;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double clearance_of(const Int3& cell) const {
    return exists() ? clearance(layout(cell)) : endless_clearance;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool may_hold_surface(const Int3& cell) const {
    return clearance(layout(cell)) <= 0;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Corners mean(const Int3& cell) const {
    return coefficients_in(pointer(mean_potential), layout, cell);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Corners now(const Int3& cell) const {
    return coefficients_in(pointer(potential), layout, cell);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION WireField of_wires(const Int3& cell, const Real3& p) const {
    return wires.field(layout(cell), p);
  }
  /// A target's own potential, less the grid's at the place p in a cell.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double fall(int target, const Int3& cell, const Real3& p) const {
    const double motional = bool(motion) && target >= wall_count ? motion[target - wall_count](to_real(cell) + p) : 0;
    return potentials(target) + motional - cell_potential(now(cell).data(), p);
  }
  /// What a coating adds to that, where its surface has this outward normal.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double across_coating(int target, const Int3& cell, const Real3& p,
                                                             const Real3& normal) const {
    const int conductor = target - wall_count;
    return faces.covers(conductor) ? faces.drops(faces.face_at(conductor, cell, p, normal)) : 0;
  }
};

/// Fills in the cells' clearances, up to `limit`.
void measure_clearance(const Sheath& sheath, const Scene& scene, double limit);

/// For each tile, the least clearance of its cells.
Array<double> tile_clearance(const Tiling& tiling, const Sheath& sheath);

}  // namespace tuisku
