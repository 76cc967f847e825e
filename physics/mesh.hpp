// The global grid and the finite element of its cells.
#pragma once

#include "physics/real3.hpp"

namespace tuisku {

/// Beyond a far wall, the potential falls off toward zero.
enum class FieldWall { periodic, fixed, zero_field, far };

/// Walls are numbered x_low, x_high, y_low, … z_high.
inline constexpr int wall_count = 6;
constexpr int low_wall(int axis) { return 2 * axis; }
constexpr int high_wall(int axis) { return 2 * axis + 1; }

struct Mesh {
  Int3 cells;
  Real3 h;  ///< cell edges
  std::array<FieldWall, wall_count> walls;

  [[nodiscard]] constexpr bool periodic(int axis) const { return walls[low_wall(axis)] == FieldWall::periodic; }
  [[nodiscard]] constexpr bool fixed(int wall) const { return walls[wall] == FieldWall::fixed; }
  [[nodiscard]] constexpr bool far(int wall) const { return walls[wall] == FieldWall::far; }
  [[nodiscard]] constexpr bool on_wall(int wall, const Int3& node) const {
    return node[wall / 2] == (wall % 2 == 0 ? 0 : cells[wall / 2]);
  }
  [[nodiscard]] constexpr bool on_any(FieldWall kind, const Int3& node) const {
    for (int wall = 0; wall < wall_count; ++wall)
      if (walls[wall] == kind && on_wall(wall, node)) return true;
    return false;
  }
  [[nodiscard]] constexpr bool on_fixed_wall(const Int3& node) const { return on_any(FieldWall::fixed, node); }
  /// Nothing varies along a periodic axis of one cell.
  [[nodiscard]] constexpr bool flat(int axis) const { return cells[axis] == 1 && periodic(axis); }
  [[nodiscard]] constexpr int dimensions() const { return 3 - int(flat(0)) - int(flat(1)) - int(flat(2)); }
  [[nodiscard]] constexpr bool has_far_walls() const { return far(0) || far(1); }  // every axis has one, or none has
  /// Whether a wall sets the potential's level.
  [[nodiscard]] constexpr bool grounded() const {
    return has_far_walls() || fixed(0) || fixed(1) || fixed(2) || fixed(3) || fixed(4) || fixed(5);
  }
  [[nodiscard]] constexpr int nodes(int axis) const { return cells[axis] + (periodic(axis) ? 0 : 1); }
  [[nodiscard]] constexpr double cell_volume() const { return h[0] * h[1] * h[2]; }
  /// ∫ S_i
  [[nodiscard]] constexpr double node_volume(const Int3& node) const {
    double volume = cell_volume();
    for (int a = 0; a < 3; ++a)
      if (!periodic(a) && (node[a] == 0 || node[a] == cells[a])) volume /= 2;
    return volume;
  }
  /// A position in cells, brought into the box along the periodic axes.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Real3 wrapped(Real3 x) const {
    for (int a = 0; a < 3; ++a)
      if (periodic(a)) x[a] -= cells[a] * std::floor(x[a] / cells[a]);
    return x;
  }
  [[nodiscard]] constexpr Real3 size() const { return to_real(cells) * h; }
  /// 1 along the axes that are not flat, 0 along the others.
  [[nodiscard]] constexpr Real3 active() const { return {flat(0) ? 0. : 1., flat(1) ? 0. : 1., flat(2) ? 0. : 1.}; }
  /// Of the axes that are not flat.
  [[nodiscard]] double longest_edge() const { return largest(h * active()); }
  /// Cells per unit length; zero on a flat axis, along which particles neither move nor feel a gradient.
  [[nodiscard]] constexpr Real3 inverse_h() const { return active() / h; }
};

/// ∫ ∇S_i·∇S_j over one cell. Bit a of the index is set where corners i and j differ along axis a.
constexpr std::array<double, 8> element_stiffness(const Mesh& mesh) {
  std::array<double, 8> k{};
  for (int apart = 0; apart < 8; ++apart) {
    Real3 stiffness{}, mass{};
    for (int a = 0; a < 3; ++a) {
      const bool differs = (apart >> a & 1) != 0;
      const double h = mesh.h[a];
      stiffness[a] = mesh.flat(a) ? 0 : (differs ? -1 : 1) / h;
      mass[a] = mesh.flat(a) ? (differs ? 0 : h / 2) : (differs ? h / 6 : h / 3);
    }
    for (int a = 0; a < 3; ++a) k[apart] += stiffness[a] * mass[next_axis(a)] * mass[previous_axis(a)];
  }
  return k;
}

/// The eigenvalue of L for a Fourier mode, given sin²(θ/2) on each axis.
constexpr double laplacian_symbol(const Mesh& mesh, const Real3& sine_squared) {
  const Real3 mass = mesh.h * (Real3{1, 1, 1} - (2.0 / 3) * sine_squared);
  double symbol = 0;
  for (int a = 0; a < 3; ++a) symbol += 4 * sine_squared[a] / mesh.h[a] * mass[next_axis(a)] * mass[previous_axis(a)];
  return symbol;
}

/// Whether a move of `distance` cells is shorter than `room`, a length. T is a double, or a vector of doubles.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto is_within(const Triple<T>& distance, const Real3& h, T room) {
  const Triple<T> step = distance * h;
  return (room > 0) & (dot(step, step) < room * room);
}

/// Of a position in cells.
KOKKOS_FORCEINLINE_FUNCTION bool is_in_box(const Real3& x, const Mesh& mesh) {
  const Real3 size = to_real(mesh.cells);
  return (x[0] >= 0) & (x[0] < size[0]) & (x[1] >= 0) & (x[1] < size[1]) & (x[2] >= 0) & (x[2] < size[2]);
}

}  // namespace tuisku
