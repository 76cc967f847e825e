// The conductors that hold no plasma.
#pragma once

#include "kernels/portability.hpp"
#include "physics/travel.hpp"

namespace tuisku {

/// Whether a position, in cells, lies inside one of the conductors listed.
KOKKOS_INLINE_FUNCTION bool inside_any(const Scene& scene, const Array<int>& conductors, const Real3& x) {
  if (conductors.size() == 0 || scene.surfaces.nodes[0].bounds.distance(x * scene.mesh.h) > 0) return false;
  for (std::size_t n = 0; n < conductors.size(); ++n)
    if (scene.surfaces.encloses(conductors(n), x * scene.mesh.h, scene.mesh.active())) return true;
  return false;
}

}  // namespace tuisku
