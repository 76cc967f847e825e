// One rank's part of a mesh, and how its nodes lie in memory.
#pragma once

#include "kernels/arrays.hpp"
#include "physics/mesh.hpp"

namespace tuisku {

/// Maps a box of global indices onto an array, x running fastest.
struct Layout {
  Box box{};
  Int3 stride{};  ///< zero on an axis whose indices all name the same element

  [[nodiscard]] constexpr int size() const { return int(box.size()); }
  [[nodiscard]] constexpr int operator()(const Int3& i) const {
    return (i[0] - box.low[0]) + (i[1] - box.low[1]) * stride[1] + (i[2] - box.low[2]) * stride[2];
  }
  [[nodiscard]] constexpr int offset(const Int3& step) const {
    return step[0] + step[1] * stride[1] + step[2] * stride[2];
  }
  static constexpr Layout of(const Box& box) {
    const Int3 n = box.extent();
    return {box, {1, n[1] == 1 ? 0 : n[0], n[2] == 1 ? 0 : n[0] * n[1]}};
  }
};

/// Arrays hold the corners of the block's cells and one more layer all round. A cell's value is stored at its low
/// corner. A flat y or z axis has a single layer, which is its own neighbour.
///
/// An array of charges is zero except on owned nodes, and an array of potentials has all its copies filled, so
/// their product needs no mask.
struct Block {
  Mesh mesh{};
  Box cells{};
  Box touched{};  ///< the corners of `cells`
  Box owned{};    ///< the nodes that belong to this rank alone
  Box unknown{};  ///< those of them that are not on a wall of fixed potential
  Layout layout{};

  /// The nodes that the arrays of a block hold.
  static constexpr Box stored_nodes(const Mesh& mesh, Box cells) {
    for (int a = 0; a < 3; ++a) {
      if (a > 0 && mesh.flat(a)) continue;
      cells.low[a] -= 1;
      cells.high[a] += 2;
    }
    return cells;
  }

  static constexpr Block of(const Mesh& mesh, const Box& cells) {
    if (cells.empty()) return {mesh};
    Block block{mesh, cells, cells, cells, cells};
    for (int a = 0; a < 3; ++a) {
      if (a > 0 && mesh.flat(a)) continue;
      const bool at_high_wall = cells.high[a] == mesh.cells[a] && !mesh.periodic(a);
      block.touched.high[a] += 1;
      block.owned.high[a] += int(at_high_wall);
      block.unknown.low[a] += int(cells.low[a] == 0 && mesh.fixed(low_wall(a)));
      block.unknown.high[a] += int(at_high_wall && !mesh.fixed(high_wall(a)));
    }
    block.layout = Layout::of(stored_nodes(mesh, cells));
    return block;
  }
};

}  // namespace tuisku
