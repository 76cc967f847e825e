#include "src/geometry/tree.hpp"

#include "src/geometry/shapes.hpp"

namespace tuisku {

template <class Add>
void Tree::build(Part* first, Part* last, const Add& add) {
  if (last - first == 1) return add(*first);
  const auto centre = [](const Part& part) { return part.bounds.low + part.bounds.high; };
  Bounds bounds, centres;
  for (const Part* part = first; part != last; ++part) {
    bounds.include(part->bounds);
    centres.include({centre(*part), centre(*part)});
  }
  const std::size_t node = nodes_.size();
  nodes_.push_back({bounds, 0, -1, -1});
  const Real3 spread = centres.high - centres.low;
  const auto axis = std::max_element(spread.begin(), spread.end()) - spread.begin();
  Part* middle = first + (last - first) / 2;
  std::nth_element(first, middle, last,
                   [&](const Part& a, const Part& b) { return centre(a)[axis] < centre(b)[axis]; });
  build(first, middle, add);
  build(middle, last, add);
  nodes_[node].skip = int(nodes_.size());
}

Tree::Tree(std::vector<Patch> patches) : patches_(std::move(patches)) {
  if (patches_.empty()) return;
  constexpr Real3 margin{1e-6, 1e-6, 1e-6};  // so that rounding cannot hide a flat patch from a search
  std::vector<Part> leaves;
  for (const Patch& patch : patches_) {
    const Bounds bounds = patch.bounds();
    leaves.push_back({{bounds.low - margin, bounds.high + margin}, int(leaves.size())});
  }
  const auto body_of = [&](const Part& leaf) {
    return std::pair(patches_[leaf.index].conductor, patches_[leaf.index].copy);
  };
  std::stable_sort(leaves.begin(), leaves.end(), [&](const Part& a, const Part& b) { return body_of(a) < body_of(b); });

  std::vector<Part> bodies;
  std::vector<Part*> starts;
  for (Part& leaf : leaves) {
    if (starts.empty() || body_of(leaf) != body_of(*starts.back())) {
      bodies.push_back({{}, int(starts.size())});
      starts.push_back(&leaf);
    }
    bodies.back().bounds.include(leaf.bounds);
  }
  starts.push_back(leaves.data() + leaves.size());

  const auto add_leaf = [&](const Part& leaf) {
    nodes_.push_back({leaf.bounds, int(nodes_.size()) + 1, leaf.index, -1});
  };
  build(bodies.data(), bodies.data() + bodies.size(), [&](const Part& body) {
    const std::size_t root = nodes_.size();
    build(starts[body.index], starts[body.index + 1], add_leaf);
    nodes_[root].conductor = body_of(*starts[body.index]).first;
  });
}

std::vector<std::set<int>> earlier_neighbours(const Tree& tree, int conductors, double reach) {
  const Real3 margin{reach, reach, reach};
  std::vector<std::set<int>> found(conductors);
  for (const TreeNode& node : tree.nodes()) {
    if (node.conductor <= 0) continue;
    tree.surfaces().for_each_body({node.bounds.low - margin, node.bounds.high + margin},
                                  [&](int other, const Surfaces&) {
                                    if (other < node.conductor) found[node.conductor].insert(other);
                                  });
  }
  return found;
}

std::vector<Patch> with_images(const std::vector<Patch>& patches, const Mesh& mesh) {
  const Bounds bounds = bounds_of(patches);
  const Real3 size = mesh.size();
  Box periods{{0, 0, 0}, {1, 1, 1}};
  for (int a = 0; a < 3; ++a) {
    // A shape as long as the period is cut to the box, and meets itself at the faces.
    if (!mesh.periodic(a) || mesh.flat(a) || bounds.high[a] - bounds.low[a] >= size[a] * (1 - 1e-9)) continue;
    periods.low[a] = int(std::ceil(-bounds.high[a] / size[a]));
    periods.high[a] = int(std::floor(1 - bounds.low[a] / size[a])) + 1;
  }
  std::vector<Patch> all;
  int image = 0;
  for_each_index(periods, [&](const Int3& n) {
    for (Patch patch : patches) {
      patch.origin = patch.origin + to_real(n) * size;
      patch.copy = image;
      all.push_back(patch);
    }
    ++image;
  });
  return all;
}

}  // namespace tuisku
