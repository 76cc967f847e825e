// The momentum that particles give the conductors where they are absorbed, reflected or emitted.
#pragma once

#include "kernels/arrays.hpp"
#include "physics/travel.hpp"

namespace tuisku {

/// From a conductor's centre to a position in cells, or to that position's nearest periodic image.
KOKKOS_INLINE_FUNCTION Real3 lever_arm(const Mesh& mesh, const Real3& centre, const Real3& x) {
  Real3 arm = x * mesh.h - centre;
  TUISKU_UNROLL
  for (int a = 0; a < 3; ++a)
    if (mesh.periodic(a)) arm[a] -= mesh.size()[a] * std::rint(arm[a] / mesh.size()[a]);
  return arm * mesh.active();
}

/// It sums velocities and their moments as integers, which add alike in any order. Null if no force is wanted.
struct ImpulseTally {
  static constexpr double quantum = 0x1p-24;
  static constexpr int sums_per_pair = 6;

  Pointer<std::int64_t> sums{};  ///< by conductor, and then by species
  Pointer<const Real3> centres{};
  int species = 0, conductors = 0;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool exists() const { return bool(sums); }

  /// A particle at x, in cells, has lost this much velocity to a target.
  KOKKOS_INLINE_FUNCTION void add(const Scene& scene, int target, int kind, const Real3& x, const Real3& lost) const {
    if (!exists() || target < wall_count || target >= conductor_target(conductors)) return;
    const int conductor = target - wall_count;
    const Pointer<std::int64_t> own = sums + sums_per_pair * (conductor * species + kind);
    const Real3 moment = cross(lever_arm(scene.mesh, centres[conductor] + scene.corner_of(x * scene.mesh.h), x), lost);
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      add_atomically(own[a], std::int64_t(std::rint(lost[a] / quantum)));
      add_atomically(own[3 + a], std::int64_t(std::rint(moment[a] / quantum)));
    }
  }
};

}  // namespace tuisku
