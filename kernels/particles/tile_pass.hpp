// One tile's share of the pass over the particles: what its two variants have in common.
#pragma once

#include "kernels/particles/follow.hpp"

namespace tuisku {

template <class Motion, class Sum>
struct TilePass {
  static constexpr DepositKind kind = Sum::sums;

  ParticleContext context;
  Store store;
  const double* potential;
  double strength;

  /// Whether a move that stays in the tile may yet meet a surface, or enter a sheath.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_near(const TileFrame& frame, int tile) const {
    const Mesh& mesh = context.block.mesh;
    return !is_within((frame.end - frame.corner) * mesh.active(), mesh.h,
                      context.clearance(tile) - context.sheath.depth);
  }

  /// How near to a surface a species' moves need care.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double depth_for(int species) const {
    return Motion::is_shift ? context.sheath.depth : context.sheath.depth_for(species);
  }

  /// Writes the coefficients of the potential in cell n of a tile, or zeros if the tile has no such cell. A move needs
  /// no constant term, so a clearance takes its place: the cell's if the tile is near a surface, or else the tile's.
  KOKKOS_FORCEINLINE_FUNCTION void read_field(const TileFrame& frame, int tile, bool near, int n,
                                              double* coefficients) const {
    const Int3 cell = context.router.tiling.cell(frame.box, n);
    const bool exists = frame.box.contains(cell);
    const Corners f = exists ? coefficients_in(potential, context.block.layout, cell) : Corners{};
    coefficients[0] = near && exists ? context.sheath.clearance_of(cell) : context.clearance(tile);
    TUISKU_UNROLL
    for (int k = 1; k < 8; ++k) coefficients[k] = f[k];
  }

  /// Moves a particle that may leave its tile, from its old position with its new velocity, and returns its key. It
  /// has `room` to move without care. The team variant leaves other paths to `follow_later`, whose registers would not
  /// fit the pass.
  template <Variant S>
  KOKKOS_FORCEINLINE_FUNCTION int send_off(Particle& particle, const Real3& distance, int species, double room) const {
    if (!is_free(particle.x, distance, context.block.mesh, room))
      return S == Variant::team ? Router::unfollowed(species) : follow(particle, distance, species);
    particle.x = particle.x + distance;
    return context.router.key(particle.x, species, false);
  }

  KOKKOS_INLINE_FUNCTION void follow_later(Particle& mover, int& key) const {
    const int species = Router::unfollowed(key);
    if (species < 0) return;
    Particle particle = mover;
    const Int3 cell = cell_of(particle.x);
    const Motion motion(context.species(species), context.block.mesh.inverse_h(), strength);
    const Corners f = coefficients_in(potential, context.block.layout, cell);
    key = follow(particle, motion.distance(particle.v, cell_gradient(f.data(), particle.x - to_real(cell))), species);
    mover = particle;
  }

 private:
  KOKKOS_INLINE_FUNCTION int follow(Particle& particle, [[maybe_unused]] const Real3& distance, int species) const {
    if constexpr (Motion::is_shift)
      return follow_shift(context, particle, distance, species);
    else
      return tuisku::follow(context, particle, species, 1, true);
  }
};

}  // namespace tuisku
