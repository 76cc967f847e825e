// An array of equal bodies: the box is divided into equal unit cells, and each has a copy of the conductors in the
// first.
#pragma once

#include "physics/mesh.hpp"

namespace tuisku {

struct Lattice {
  Int3 count{1, 1, 1};  ///< of unit cells along each axis, which divides the cells

  [[nodiscard]] std::int64_t copies() const { return product(count); }
  [[nodiscard]] Int3 period(const Mesh& mesh) const {
    return {mesh.cells[0] / count[0], mesh.cells[1] / count[1], mesh.cells[2] / count[2]};
  }
  /// The first unit cell alone. With `folded`, a position in any other wraps into it.
  [[nodiscard]] Mesh unit_cell(Mesh mesh, bool folded = false) const {
    mesh.cells = period(mesh);
    for (int wall = 0; wall < wall_count; ++wall)
      if (folded && count[wall / 2] > 1) mesh.walls[wall] = FieldWall::periodic;
    return mesh;
  }

  /// Calls visit(copy, n, cell) for each copy of points[n] that lies in some cells. It takes every axis as periodic.
  template <class Points, class Visit>
  void for_each_in(const Mesh& mesh, const Points& points, const Box& cells, Visit visit) const {
    const Int3 step = period(mesh);
    Box unit_cells{};
    for (int a = 0; a < 3 && !cells.empty(); ++a) {
      unit_cells.low[a] = cells.low[a] / step[a];
      unit_cells.high[a] = ceil_div(cells.high[a], step[a]);
    }
    for_each_index(unit_cells, [&](const Int3& copy) {
      for (std::size_t n = 0; n < points.size(); ++n) {
        Int3 cell = copy * step;
        for (int a = 0; a < 3; ++a) cell[a] = wrap(cell[a] + int(std::floor(points[n].x[a])), mesh.cells[a]);
        if (cells.contains(cell)) visit(copy, n, cell);
      }
    });
  }
};

}  // namespace tuisku
