#include "src/geometry/shapes.hpp"

namespace tuisku {

std::vector<Patch> sphere_patches(const Real3& center, double radius) {
  return {{Patch::Kind::sphere, center, {}, {}, radius}};
}

std::vector<Patch> disc_patches(const Real3& center, const Real3& normal, double radius) {
  return {{Patch::Kind::disc, center, unit(normal), {}, radius}};
}

std::vector<Patch> cylinder_patches(const Real3& from, const Real3& to, double radius) {
  return {{Patch::Kind::tube, from, to - from, {}, radius},
          disc_patches(from, to - from, radius)[0],
          disc_patches(to, to - from, radius)[0]};
}

std::vector<Patch> box_patches(const Real3& low, const Real3& high) {
  std::vector<Triangle> triangles;
  for (int face = 0; face < 6; ++face) {
    const int a = face / 2;
    Real3 first = low, opposite = high;
    first[a] = opposite[a] = face % 2 == 0 ? low[a] : high[a];
    for (const int b : {next_axis(a), previous_axis(a)}) {
      Real3 side = first;
      side[b] = high[b];
      triangles.push_back({first, side, opposite});
    }
  }
  return triangle_patches(triangles);
}

std::vector<Patch> triangle_patches(const std::vector<Triangle>& triangles) {
  std::vector<Patch> patches;
  for (const auto& [a, b, c] : triangles)
    if (norm(cross(b - a, c - a)) > 1e-12 * norm(b - a) * norm(c - a))
      patches.push_back({Patch::Kind::triangle, a, b - a, c - a});
  return patches;
}

Bounds bounds_of(const std::vector<Patch>& patches) {
  Bounds all;
  for (const Patch& patch : patches) all.include(patch.bounds());
  return all;
}

}  // namespace tuisku
