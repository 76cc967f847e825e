// Parts of a block's nodes, so that work on the inner part can go on while messages about the rim travel.
#pragma once

#include "kernels/grid/block.hpp"

namespace tuisku {

/// Boxes that do not overlap. Those not needed are empty.
struct Region {
  static constexpr int most_boxes = 6;
  std::array<Box, most_boxes> boxes{};

  constexpr Region() = default;
  constexpr Region(const Box& box) : boxes{box} {}

  [[nodiscard]] constexpr std::int64_t size() const {
    std::int64_t nodes = 0;
    for (const Box& box : boxes) nodes += box.size();
    return nodes;
  }
};

/// `rim` holds every node that other ranks share or lie next to.
struct Overlap {
  Region inner, rim;

  /// Where the inner part would be under half of `box`, it is empty and the rim is all of it.
  static constexpr Overlap of(const Block& block, const Box& box) {
    Region rim;
    Box inner = box;
    for (int a = 2; a >= 0; --a) {
      const int cells = block.mesh.cells[a];
      const bool wraps = block.mesh.periodic(a) && block.cells.extent()[a] < cells;
      const int depth = a == 0 ? std::clamp(box.extent()[a] / 8, 1, 16) : 1;  // rows must still fill a vector
      if (wraps || block.cells.low[a] > 0) {
        Box& face = rim.boxes[low_wall(a)] = inner;
        face.high[a] = inner.low[a] += depth;
      }
      if (wraps || block.cells.high[a] < cells) {
        Box& face = rim.boxes[high_wall(a)] = inner;
        face.low[a] = inner.high[a] -= depth;
      }
    }
    if (inner.size() == box.size() || 2 * inner.size() < box.size()) return {{}, box};
    return {inner, rim};
  }
};

}  // namespace tuisku
