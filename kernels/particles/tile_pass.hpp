// One tile's share of the pass over the particles: what its two shapes have in common.
#pragma once

#include "kernels/particles/stage.hpp"

namespace tuisku {

/// Where a worker writes its leavers.
struct Outbox {
  Particle* particles;
  int* keys;
  int used;
};

template <class Motion, class Sum>
struct TilePass {
  static constexpr Sums kind = Sum::sums;

  Stage stage;
  Store store;
  const double* potential;
  double strength;

  /// Writes the coefficients of the potential in cell n of a tile, if the tile has such a cell.
  KOKKOS_FORCEINLINE_FUNCTION void read_field(const TileFrame& frame, int n, double* coefficients) const {
    const Int3 cell = stage.router.tiling.cell(frame.box, n);
    const Layout& layout = stage.block.layout;
    Corners f{};
    if (frame.box.contains(cell)) {
      TUISKU_UNROLL
      for (int k = 0; k < 8; ++k) f[k] = potential[layout(cell) + layout.offset(corner_offset(k))];
      to_coefficients(f.data());
    }
    TUISKU_UNROLL
    for (int k = 0; k < 8; ++k) coefficients[k] = f[k];
  }

  /// Follows a particle that may leave its tile, from its old position with its new velocity, and returns its key.
  KOKKOS_FORCEINLINE_FUNCTION int send_off(Particle& particle, const Real3& distance, int species,
                                           double clearance) const {
    const Real3 end = particle.x + distance, size = to_real(stage.scene.mesh.cells);
    const bool in_box =
        (end[0] >= 0) & (end[0] < size[0]) & (end[1] >= 0) & (end[1] < size[1]) & (end[2] >= 0) & (end[2] < size[2]);
    if (!in_box || !out_of_reach(distance, stage.scene, clearance))
      return follow(particle, distance, species, clearance);
    particle.x = end;
    return stage.router.key(end, species, false);
  }

  /// Where a surface cuts the tile, no particle is known to stay until its path has been followed.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION TileFrame safe_part(TileFrame frame, int tile) const {
    if (stage.clearance(tile) <= 0) frame.end = frame.corner;
    return frame;
  }

 private:
  KOKKOS_INLINE_FUNCTION int follow(Particle& particle, const Real3& distance, int species, double clearance) const {
    const Particle start = particle;
    const Journey journey = travel(particle, distance, stage.scene, clearance);
    if constexpr (Motion::stopped_by_surfaces) {
      if (journey.target >= 0 || journey.reflected) particle = start;
    } else if (journey.target >= 0) {
      book_count(stage, stage.ledger.absorbed(species, journey.target));
      if constexpr (kind.implicit) book_charge(stage, start, species, -1);
      return Router::discarded;
    }
    return stage.router.key(particle.x, species, false);
  }
};

}  // namespace tuisku
