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

  /// Calls visit(copy, n, cell) for each copy of points[n] whose cell is within `reach` of some cells. It takes every
  /// axis as periodic, and with a reach it may visit a point twice.
  template <class Points, class Visit>
  void for_each_near(const Mesh& mesh, const Points& points, const Box& cells, int reach, Visit visit) const {
    const Int3 step = period(mesh), margin{reach, reach, reach};
    const Box near{cells.low - margin, cells.high + margin};
    Box unit_cells{{}, {1, 1, 1}};
    for (int a = 0; a < 3; ++a) {
      if (count[a] == 1) continue;
      unit_cells.low[a] = int(std::floor(double(near.low[a]) / step[a]));
      unit_cells.high[a] = ceil_div(near.high[a], step[a]);
    }
    for_each_index(cells.empty() ? Box{} : unit_cells, [&](Int3 copy) {
      for (int a = 0; a < 3; ++a) copy[a] = wrap(copy[a], count[a]);
      for (std::size_t n = 0; n < points.size(); ++n) {
        Int3 cell = copy * step;
        bool within = true;
        for (int a = 0; a < 3; ++a) {
          cell[a] = wrap(cell[a] + int(std::floor(points[n].x[a])), mesh.cells[a]);
          within = within && wrap(cell[a] - near.low[a], mesh.cells[a]) < near.extent()[a];
        }
        if (within) visit(copy, n, cell);
      }
    });
  }
};

}  // namespace tuisku
