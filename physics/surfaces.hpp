// Questions about the conductors' surfaces, answered through a tree of bounding boxes.
#pragma once

#include "physics/patch.hpp"

namespace tuisku {

/// Nodes are stored depth first, so a search needs no stack: it steps to the next node, or skips a subtree. Each body,
/// which is one periodic image of one conductor, has a subtree of its own.
struct TreeNode {
  Bounds bounds;
  int skip;       ///< the node after this one's subtree
  int patch;      ///< negative except in a leaf
  int conductor;  ///< negative except at the root of a body
};

struct Hit {
  double t = never;
  const Patch* patch = nullptr;
};

/// A view of a tree, on the host or on the device.
struct Surfaces {
  const TreeNode* nodes = nullptr;
  const Patch* patches = nullptr;
  int node_count = 0;
  int root = 0;  ///< a view of one body leaves out the nodes before this

  static constexpr int any_conductor = -1;

  /// The first point of a surface at from + t·step with first ≤ t ≤ last.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Hit first_hit(const Real3& from, const Real3& step, double first, double last,
                                                     int conductor = any_conductor) const {
    Real3 slowness{};
    for (int a = 0; a < 3; ++a) slowness[a] = std::abs(step[a]) < 1e-300 ? 0 : 1 / step[a];
    Hit hit;
    for (int n = root; n < node_count;) {
      const TreeNode& node = nodes[n];
      if (!node.bounds.meets(from, slowness, first, last)) {
        n = node.skip;
        continue;
      }
      ++n;
      if (node.patch < 0) continue;
      const Patch& patch = patches[node.patch];
      if (conductor != any_conductor && patch.conductor != conductor) continue;
      const double t = patch.crossing(from, step, first);
      if (!(t < never && t <= last)) continue;
      hit = {t, &patch};
      last = t;
    }
    return hit;
  }

  /// Calls visit(hit) wherever a ray with a step of about unit length passes through one conductor's surface.
  /// Patches that coincide there count once.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_hit(const Real3& from, const Real3& step, int conductor, Visit visit) const {
    for (Hit hit = first_hit(from, step, 0, never, conductor); hit.patch != nullptr;
         hit = first_hit(from, step, hit.t * (1 + 1e-12) + 1e-5, never, conductor))
      visit(hit);
  }

  /// Calls visit(conductor, surfaces) for each body whose bounds overlap a region.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_body(const Bounds& region, Visit visit) const {
    for (int n = root; n < node_count;) {
      const TreeNode& node = nodes[n];
      const bool near = node.bounds.overlaps(region);
      if (near && node.conductor >= 0) visit(node.conductor, Surfaces{nodes, patches, node.skip, n});
      n = near && node.conductor < 0 ? n + 1 : node.skip;
    }
  }

  /// Whether x is inside a body of some conductor for which wanted(conductor) holds. Far bodies cost nothing.
  template <class Wanted>
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool any_encloses(Wanted wanted, const Real3& x, const Real3& active) const {
    bool inside = false;
    for_each_body({x, x}, [&](int conductor, const Surfaces& body) {
      inside = inside || (wanted(conductor) && body.surrounds(x, active));
    });
    return inside;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool encloses(int conductor, const Real3& x, const Real3& active) const {
    return any_encloses([conductor](int other) { return other == conductor; }, x, active);
  }

  /// A distance, up to `limit`, within which of x there is no surface.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double clearance(const Real3& x, double limit) const {
    for (int n = root; n < node_count;) {
      const TreeNode& node = nodes[n];
      const double distance = node.bounds.distance(x);
      n = distance < limit ? n + 1 : node.skip;
      if (distance < limit && node.patch >= 0)
        limit = std::min(limit, std::max(distance, patches[node.patch].least_distance(x)));
    }
    return limit;
  }

 private:
  /// Of one body. It does if rays to both sides along every active axis meet it, which holds in solids that touch or
  /// overlap; or if on most of those axes both cross it an odd number of times, which forgives small gaps. No normal
  /// is used.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool surrounds(const Real3& x, const Real3& active) const {
    const auto crossings = [&](const Real3& step) {
      int count = 0;
      for_each_hit(x, step, any_conductor, [&](const Hit&) { ++count; });
      return count;
    };
    int axes = 0, closed = 0, odd = 0;
    for (int a = 0; a < 3 && axes - closed < 2; ++a) {
      if (active[a] == 0) continue;
      Real3 step{};
      step[a] = 1;
      const int ahead = crossings(step), behind = ahead > 0 ? crossings(-1 * step) : 0;
      ++axes;
      closed += int(behind > 0);
      odd += ahead % 2 * (behind % 2);
    }
    return axes > 0 && (closed == axes || 2 * odd > axes);
  }
};

}  // namespace tuisku
