// The data of the kernels that the programming models are compared on, and the work on one node.
// The layouts are those of the production kernels.
#pragma once

#include "physics/laplacian.hpp"
#include "physics/real3.hpp"

namespace tuisku::models {

/// c from a, b and a factor.
struct Streams {
  std::int64_t size;
  double factor;
  const double *a, *b;
  double* c;
};

/// y = (T + Tᵀ) x. T is the lower triangle with half the diagonal, in column-major tiles that follow row by row.
struct Symv {
  static constexpr int edge = 256;

  struct Tile {
    const double* values;
    int row, column;  ///< of its first element
  };

  int blocks;
  const double *matrix, *x;
  double* y;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int order() const { return blocks * edge; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int tiles() const { return blocks * (blocks + 1) / 2; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tile tile(int n) const {
    int row = 0, column = n;
    while (column > row) column -= ++row;
    return {matrix + std::int64_t{n} * edge * edge, row * edge, column * edge};
  }
};

/// y = L x on a cube of nodes, which the arrays hold with one more layer all round.
struct Stencil {
  int nodes;        ///< along an edge
  double coupling;  ///< the element's entry between opposite corners
  const double *permittivity, *x;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION void apply(int i, int j, int k) const {
    const std::ptrdiff_t sy = nodes + 2, sz = sy * sy, at = (1 + sy + sz) + j * sy + k * sz + i;
    y[at] = coupling * cube_laplacian(permittivity, x, at, sy, sz);
  }
};

}  // namespace tuisku::models
