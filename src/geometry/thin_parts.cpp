#include "src/geometry/thin_parts.hpp"

namespace tuisku {
namespace {

/// The shortest chord through x at right angles to `normal`; `never` if there is none under `limit`.
double least_width(const Surfaces& surfaces, const Real3& x, const Real3& normal, const Real3& tangent, double limit) {
  constexpr int directions = 8;
  double least = never;
  for (int n = 0; n < directions; ++n) {
    const double angle = pi * n / directions;
    const Real3 step = std::cos(angle) * tangent + std::sin(angle) * cross(normal, tangent);
    least = std::min(least, surfaces.first_hit(x, step, 0, limit).t + surfaces.first_hit(x, -1 * step, 0, limit).t);
  }
  return least < limit ? least : never;
}

}  // namespace

ThinParts find_thin_parts(const Tree& shape, double limit) {
  constexpr std::size_t most_tried = 100'000;
  const Surfaces surfaces = shape.surfaces();
  const std::size_t stride = ceil_div(shape.patches().size(), most_tried);
  ThinParts found;
  double longest = 0;
  for (std::size_t n = 0; n < shape.patches().size(); n += stride) {
    const Patch& patch = shape.patches()[n];
    if (patch.kind != Patch::Kind::triangle) continue;
    const Real3 centre = patch.origin + (1.0 / 3) * (patch.u + patch.v), normal = patch.normal(centre);
    for (const double side : {1, -1}) {  // normals may point either way
      const double depth = surfaces.first_hit(centre, side * normal, 1e-6, limit).t;
      if (depth >= limit) continue;
      const double width = least_width(surfaces, centre + side * depth / 2 * normal, normal, unit(patch.u), limit);
      if (width >= limit) continue;
      const double length = norm(cross(patch.u, patch.v)) / 2 / (2 * (depth + width));
      found.length += double(stride) * length;
      if (length > longest) found = {found.length, std::max(depth, width), centre};
      longest = std::max(longest, length);
      break;
    }
  }
  return found;
}

}  // namespace tuisku
