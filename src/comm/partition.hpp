// How a mesh's cells are shared among the ranks.
#pragma once

#include <optional>
#include <vector>

#include "src/comm/pieces.hpp"

namespace tuisku {

/// How many ranks may be left without work, where their count has no good factors. LUMI-G's is 16 × 1489.
constexpr int most_idle(int ranks) { return std::min(ranks / 100, 64); }

/// The blocks along each axis that give the least surface. Where the cells cannot be cut into `ranks` blocks, or only
/// into far thinner ones, there are fewer blocks, and the last ranks have no cells.
Int3 choose_parts(const Int3& cells, int ranks);

/// Along each axis, the first cell of each block, and then the number of cells.
using Cuts = std::array<std::vector<int>, 3>;

Cuts even_cuts(const Int3& cells, const Int3& parts);
/// The nodes that go with the cells between cuts. The last node of a walled axis goes with the last cell.
Spans owned_nodes(const Mesh& mesh, const Cuts& cuts);

/// Ranks take the blocks in order, with x running fastest.
class Partition {
 public:
  Partition(const Mesh& mesh, Cuts cuts);
  static Partition even(const Mesh& mesh, const Int3& parts) { return {mesh, even_cuts(mesh.cells, parts)}; }

  [[nodiscard]] const Cuts& cuts() const { return cuts_; }
  /// Cells that no block exceeds along any axis, placed away from the walls if a block can be. For estimates.
  [[nodiscard]] Box largest_block() const;
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Int3& parts() const { return parts_; }
  [[nodiscard]] Block block(int rank) const;
  /// The rank that owns a cell, or a node. The last node of a walled axis goes with the last cell.
  [[nodiscard]] int owner(const Int3& index) const;
  /// The rank one step away, round periodic axes; none past a wall.
  [[nodiscard]] std::optional<int> neighbour(int rank, const Int3& step) const;

  /// The nodes of `region` by their owners, but for those past a wall.
  [[nodiscard]] std::vector<Piece> pieces(const Box& region) const;
  /// The same without those that a rank owns where they lie.
  [[nodiscard]] std::vector<Piece> copies(int rank, const Box& region) const;

 private:
  Mesh mesh_;
  Int3 parts_;
  Cuts cuts_;
  Spans owned_;
};

}  // namespace tuisku
