// The free-space potential between two surface points, as the grid sees it.
#pragma once

#include "physics/mesh.hpp"

namespace tuisku {

/// A patch of a conductor's surface, about one cell wide, that carries one unknown charge.
struct SurfacePoint {
  Real3 x;   ///< in cell coordinates, not wrapped at periodic faces
  double z;  ///< its entry of the diagonal Z
  int conductor;
  double area = 0;
  double exposed_area = 0;  ///< that plasma can reach: none inside a solid, and twice the area of a sheet

  /// Only on a coated conductor. A plate under a cell thick has one layer of points, each with two faces.
  std::array<float, 2> faces{};  ///< the exposed areas of the front and the back; the second is zero on a thick body
  Triple<float> front{};         ///< its outward normal

  Triple<float> outward{};  ///< ∫ n dA over what plasma can reach; only where a fluid's pressure is wanted

  [[nodiscard]] constexpr double coated_area() const { return double(faces[0]) + faces[1]; }
};

/// Whether a surface with this outward normal belongs to a point's back. A plate's rim goes with its front.
constexpr bool is_back(const Triple<float>& front, const Real3& normal) { return dot(front, normal) < -0.5; }

/// The potential at distance r from a unit charge. In fewer than three dimensions it is zero at twice the box's
/// diagonal, which keeps a matrix of such values positive definite.
KOKKOS_INLINE_FUNCTION double continuum_green(const Mesh& mesh, double r) {
  if (mesh.dimensions() == 3) return 1 / (4 * pi * r);
  double thickness = 1;
  for (int a = 0; a < 3; ++a)
    if (mesh.flat(a)) thickness *= mesh.h[a];
  const double far = 2 * norm(mesh.size() * mesh.active()) + 16 * norm(mesh.h * mesh.active());
  return (mesh.dimensions() == 2 ? std::log(far / r) / (2 * pi) : (far - r) / 2) / thickness;
}

/// The Green's function of L near a charge, and the continuum's beyond.
struct Green {
  Mesh mesh;
  Int3 extent;                  ///< of the table
  const double* table;          ///< by the absolute offset between two nodes
  double near_distance;         ///< the table serves within this
  std::array<bool, 3> wraps{};  ///< the periodic axes along which the points reach round

  /// The potential at x from a unit charge at y, both in cell coordinates. Along an axis that wraps, it is a blend of
  /// the two nearest images under a triangular window, which keeps a matrix of such values positive definite.
  KOKKOS_INLINE_FUNCTION double operator()(const Real3& x, const Real3& y) const {
    const Int3 images{1 + int(wraps[0]), 1 + int(wraps[1]), 1 + int(wraps[2])};
    if (product(images) == 1) return free_space(x, y);
    double potential = 0;
    for (int n = 0; n < product(images); ++n) {
      Real3 image = y;
      double weight = 1;
      for (int a = 0; a < 3; ++a) {
        if (!wraps[a]) continue;
        image[a] += mesh.cells[a] * (std::floor((x[a] - y[a]) / mesh.cells[a]) + unravel(n, images)[a]);
        weight *= 1 - std::abs(x[a] - image[a]) / mesh.cells[a];
      }
      potential += weight * free_space(x, image);
    }
    return potential;
  }

  /// The same without images. Near by, both points are spread over their cells' corners.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double free_space(const Real3& x, const Real3& y) const {
    const double r = norm((x - y) * mesh.h);
    if (r > near_distance) return continuum_green(mesh, r);
    Int3 apart{};
    Real3 weight[3];
    for (int a = 0; a < 3; ++a) {
      const double i = std::floor(x[a]), j = std::floor(y[a]), p = x[a] - i, q = y[a] - j;
      apart[a] = int(i - j);
      weight[a] = {(1 - p) * q, p * q + (1 - p) * (1 - q), p * (1 - q)};
    }
    double potential = 0;
    for (int n = 0; n < 27; ++n) {
      const Int3 d = unravel(n, {3, 3, 3});
      Int3 offset{};
      for (int a = 0; a < 3; ++a) offset[a] = mesh.flat(a) ? 0 : std::abs(apart[a] + d[a] - 1);
      potential += weight[0][d[0]] * weight[1][d[1]] * weight[2][d[2]] * table[ravel(offset, extent)];
    }
    return potential;
  }
};

}  // namespace tuisku
