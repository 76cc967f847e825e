// The conductors that hold no plasma.
#pragma once

#include "kernels/arrays.hpp"
#include "physics/look_up.hpp"
#include "physics/travel.hpp"

namespace tuisku {

/// Whether a position, in cells, lies inside one of the conductors, which are listed in rising order.
KOKKOS_INLINE_FUNCTION bool inside_any(const Scene& scene, const Array<int>& conductors, const Real3& x) {
  const auto listed = [&](int conductor) {
    const int nearest = last_not_above(conductor, int(conductors.size()), [&](int n) { return conductors(n); });
    return conductors(nearest) == conductor;
  };
  const Real3 place = x * scene.mesh.h;
  return conductors.size() > 0 &&
         scene.surfaces.any_encloses(listed, place - scene.corner_of(place), scene.mesh.active());
}

}  // namespace tuisku
