// The tree of bounding boxes over conductors' patches.
#pragma once

#include <set>
#include <vector>

#include "physics/mesh.hpp"
#include "physics/surfaces.hpp"

namespace tuisku {

class Tree {
 public:
  static constexpr double bytes_per_patch = sizeof(Patch) + 2 * sizeof(TreeNode);

  explicit Tree(std::vector<Patch> patches);

  [[nodiscard]] const std::vector<Patch>& patches() const { return patches_; }
  [[nodiscard]] const std::vector<TreeNode>& nodes() const { return nodes_; }
  /// For use on the host, while this tree lives.
  [[nodiscard]] Surfaces surfaces() const { return {nodes_.data(), patches_.data(), int(nodes_.size())}; }

 private:
  /// A patch or, above the bodies' subtrees, a body.
  struct Part {
    Bounds bounds;
    int index;
  };
  /// Adds nodes that halve the parts, and calls add(part) for each that is left alone.
  template <class Add>
  void build(Part* first, Part* last, const Add& add);

  std::vector<Patch> patches_;
  std::vector<TreeNode> nodes_;
};

/// For each of the conductors, those before it whose bounds come within `reach` of its own.
std::vector<std::set<int>> earlier_neighbours(const Tree& tree, int conductors, double reach);

/// One conductor's patches with each of its periodic images that reaches into the box.
std::vector<Patch> with_images(const std::vector<Patch>& patches, const Mesh& mesh);

}  // namespace tuisku
