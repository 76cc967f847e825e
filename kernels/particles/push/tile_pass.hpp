// One tile's share of the pass over the particles: what its two variants have in common.
#pragma once

#include "kernels/particles/cell_field.hpp"
#include "kernels/particles/push/advance.hpp"
#include "kernels/particles/store/tile_frame.hpp"

namespace tuisku {

/// The pass's policies. Those that are empty cost it nothing.
struct NoSurfaces {
  static constexpr bool exist = false;
};

struct NearSurfaces : Clearances {
  static constexpr bool exist = true;
};

struct NoGas {
  static constexpr bool exists = false;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION static NoGas null_collisions(const Mesh& /*mesh*/, int /*species*/) {
    return {};
  }
};

struct InGas {
  static constexpr bool exists = true;

  GasTally tally;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION NullCollisions null_collisions(const Mesh& mesh, int species) const {
    return {tally, mesh, species};
  }
};

/// `Motion` is a KickAndMove, a KickAndTurn or a Shift.
template <class Motion, class Surfaces, class Gas>
struct TilePass {
  static constexpr bool is_shift = Motion::is_shift, turns = Motion::turns, has_surfaces = Surfaces::exist,
                        has_gas = Gas::exists;

  Router router;
  Layout layout;
  Store store;
  Pointer<const Species> species;
  Pointer<const double> potential;
  Pointer<double> pushed, kinetic;  ///< see CellSums
  Motion motion;
  Surfaces surfaces;
  Gas gas;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION typename Motion::OfSpecies motion_of(int kind) const {
    return motion.of(species[kind], router.mesh.inverse_h());
  }

  /// Whether a move that stays in the tile may yet meet a surface, or enter a sheath.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_near([[maybe_unused]] const TileFrame& frame,
                                                    [[maybe_unused]] int tile) const {
    if constexpr (has_surfaces)
      return !is_within((frame.end - frame.corner) * router.mesh.active(), router.mesh.h,
                        surfaces.of_tiles[tile] - surfaces.depth);
    return false;
  }

  /// How near to a surface a species' moves need care.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double depth_for([[maybe_unused]] int kind) const {
    if constexpr (has_surfaces)
      return surfaces.depth > 0 && (is_shift || surfaces.orbits[kind] != 0) ? surfaces.depth : 0;
    return 0;
  }

  /// Writes the coefficients of the potential in cell n of a tile, or zeros if the tile has no such cell. A move needs
  /// no constant term, so a clearance takes its place: the cell's if the tile is near a surface, or else the tile's.
  KOKKOS_FORCEINLINE_FUNCTION void read_field(const TileFrame& frame, [[maybe_unused]] int tile,
                                              [[maybe_unused]] bool near, int n, double* coefficients) const {
    const Int3 cell = router.tiling.cell(frame.box, n);
    const bool exists = frame.box.contains(cell);
    const Corners f = exists ? coefficients_in(potential, layout, cell) : Corners{};
    coefficients[0] = endless_clearance;
    if constexpr (has_surfaces)
      coefficients[0] = near && exists ? surfaces.of_cells[surfaces.layout(cell)] : surfaces.of_tiles[tile];
    TUISKU_UNROLL
    for (int k = 1; k < 8; ++k) coefficients[k] = f[k];
  }

  /// Whether a move is too short to reach a surface or a sheath, for a particle with so much room.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_clear(const Real3& distance, double room) const {
    return !has_surfaces || is_within(distance, router.mesh.h, room);
  }

  /// Makes such a move and sets the route, if it ends in the box, as most do.
  KOKKOS_FORCEINLINE_FUNCTION void move_freely(Particle& particle, const Real3& distance, int kind,
                                               Route& route) const {
    const Real3 end = particle.x + distance;
    if (!is_in_box(end, router.mesh)) return;
    particle.x = {end[0], end[1], end[2]};  // a whole copy would go through the stack, and stall
    route = router.to_bin(end, kind);
  }
};

}  // namespace tuisku
