// One row of the 27-point Laplacian with one permittivity per cell.
#pragma once

#include <cstddef>
#include <type_traits>

#include "physics/real3.hpp"

namespace tuisku {

/// Where the cells are cubes, in units of the element's entry between opposite corners. A cube couples a corner to its
/// three neighbours along the edges not at all, and to the other four equally. A cell's value is at its low corner.
template <class Cells, class Nodes, class Real = std::decay_t<decltype(Nodes{}[0])>>
KOKKOS_FORCEINLINE_FUNCTION Real cube_laplacian(Cells permittivity, Nodes x, std::ptrdiff_t i, std::ptrdiff_t sy,
                                                std::ptrdiff_t sz) {
  Real halves[2] = {};
  TUISKU_UNROLL
  for (int cell = 0; cell < 8; ++cell) {
    const std::ptrdiff_t dx = (cell & 1) != 0 ? 1 : -1, dy = (cell & 2) != 0 ? sy : -sy,
                         dz = (cell & 4) != 0 ? sz : -sz;
    const Real others = (x[i + dx + dy] + x[i + dx + dz]) + (x[i + dy + dz] + x[i + dx + dy + dz]);
    halves[cell / 4] +=
        permittivity[i - (~cell & 1) - (~cell >> 1 & 1) * sy - (~cell >> 2 & 1) * sz] * (others - 4 * x[i]);
  }
  return halves[0] + halves[1];
}

}  // namespace tuisku
