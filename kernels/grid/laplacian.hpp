// The 27-point Laplacian with one permittivity per cell, which the operator, the smoother and the residual share.
#pragma once

#include "kernels/grid/block.hpp"
#include "physics/laplacian.hpp"

namespace tuisku {

/// To rounding, since an edge is a size over a count.
constexpr bool has_cubes(const Mesh& mesh) {
  const Real3 unequal = mesh.h - Real3{mesh.h[1], mesh.h[2], mesh.h[0]};
  return mesh.dimensions() == 3 && dot(unequal, unequal) < 1e-30 * dot(mesh.h, mesh.h);
}

/// Asks for the line that a loop along an array will soon reach.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void ask_ahead(Pointer<Real> at) {
  prefetch(address(at) + 512 / sizeof(Real));
}

/// One row of the Laplacian. A neighbour's weight is an entry of the element times the permittivity summed over
/// the cells that the two nodes share. Differences from the centre keep a large constant from costing accuracy.
template <class Real>
struct Laplacian {
  Pointer<const Real> permittivity;
  std::ptrdiff_t sy, sz;
  Real element[8];

  Laplacian() = default;
  Laplacian(const Block& block, const Array<Real>& cells)
      : permittivity(pointer(cells)), sy(block.layout.stride[1]), sz(block.layout.stride[2]) {
    const std::array<double, 8> k = element_stiffness(block.mesh);
    for (int n = 0; n < 8; ++n) element[n] = Real(k[n]);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real shared_x(std::ptrdiff_t i, int dx) const {
    return dx == 0 ? permittivity[i - 1] + permittivity[i] : permittivity[dx < 0 ? i - 1 : i];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real shared_xy(std::ptrdiff_t i, int dx, int dy) const {
    return dy == 0 ? shared_x(i - sy, dx) + shared_x(i, dx) : shared_x(dy < 0 ? i - sy : i, dx);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real shared(std::ptrdiff_t i, int dx, int dy, int dz) const {
    return dz == 0 ? shared_xy(i - sz, dx, dy) + shared_xy(i, dx, dy) : shared_xy(dz < 0 ? i - sz : i, dx, dy);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real diagonal(std::ptrdiff_t i) const {
    return element[0] * shared(i, 0, 0, 0);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real entry(std::ptrdiff_t i, int dx, int dy, int dz) const {
    return element[dx * dx + 2 * dy * dy + 4 * dz * dz] * shared(i, dx, dy, dz);
  }

  /// For the two rows that no node before has read.
  KOKKOS_FORCEINLINE_FUNCTION void ask(Pointer<const Real> x, std::ptrdiff_t i) const {
    ask_ahead(x + i + sy + sz);
    ask_ahead(permittivity + i);
  }

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(Pointer<const Real> x, std::ptrdiff_t i) const {
    Real total = 0;
    TUISKU_UNROLL
    for (int apart = 1; apart < 8; ++apart) {
      Real group = 0;
      TUISKU_UNROLL
      for (int negated = 0; negated < 8; ++negated) {
        if ((negated & ~apart) != 0) continue;
        const int dx = (apart & 1) - 2 * (negated & 1), dy = (apart >> 1 & 1) - (negated & 2);
        const int dz = (apart >> 2) - 2 * (negated >> 2);
        group += shared(i, dx, dy, dz) * (x[i + dx + dy * sy + dz * sz] - x[i]);
      }
      total += element[apart] * group;
    }
    return total;
  }
};

/// The same in half the operations, where the cells are cubes.
template <class Real>
struct CubeLaplacian : Laplacian<Real> {
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(Pointer<const Real> x, std::ptrdiff_t i) const {
    return this->element[7] * cube_laplacian(this->permittivity, x, i, this->sy, this->sz);
  }
};

}  // namespace tuisku
