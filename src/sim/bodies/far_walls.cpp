#include "src/sim/bodies/far_walls.hpp"

#include <fmt/format.h>

namespace tuisku {
namespace {

/// With its images in the planes of symmetry that are within `reach` of it.
Bounds with_mirror_images(Bounds bounds, const Mesh& mesh, double reach) {
  for (int a = 0; a < 3; ++a) {
    const double size = mesh.size()[a];
    if (!mesh.far(low_wall(a)) && bounds.low[a] <= reach) bounds.low[a] = -bounds.high[a];
    if (!mesh.far(high_wall(a)) && size - bounds.high[a] <= reach) bounds.high[a] = 2 * size - bounds.low[a];
  }
  return bounds;
}

/// In rising order.
Real3 half_widths(const Bounds& bounds) {
  Real3 widths = 0.5 * (bounds.high - bounds.low);
  std::sort(widths.begin(), widths.end());
  return widths;
}

}  // namespace

Real3 centre_of(const Bodies& bodies, const Mesh& mesh) {
  return with_mirror_images(bodies.bounds.empty() ? Bounds{{}, mesh.size()} : bodies.extent(), mesh, never).centre();
}

double nearest_far_wall(const Bodies& bodies, const Mesh& mesh) {
  const Real3 centre = centre_of(bodies, mesh);
  double nearest = never;
  for (int wall = 0; wall < wall_count; ++wall)
    if (const int a = wall / 2; mesh.far(wall))
      nearest = std::min(nearest, wall == low_wall(a) ? centre[a] : mesh.size()[a] - centre[a]);
  return nearest;
}

std::optional<Warning> nearness_warning(const Problem& problem, const Bodies& bodies) {
  constexpr double least_cells = 2, screening_lengths = 10;  // past which a wall no longer sees the bodies' shape
  const Mesh& mesh = problem.mesh;
  if (!mesh.has_far_walls() || bodies.bounds.empty()) return std::nullopt;
  const double for_all = std::min(half_widths(with_mirror_images(bodies.extent(), mesh, never))[2],
                                  screening_lengths * problem.scales.screening_length);
  std::optional<Warning> worst;
  for (std::size_t c = 0; c < bodies.bounds.size(); ++c) {
    const Bounds& own = bodies.bounds[c];
    const double radius = half_widths(with_mirror_images(own, mesh, 1e-6))[1];
    for (int wall = 0; wall < wall_count; ++wall) {
      const int a = wall / 2;
      const double gap = problem.units.length * (wall == low_wall(a) ? own.low[a] : mesh.size()[a] - own.high[a]),
                   needed = problem.units.length * std::max({radius, for_all, least_cells * mesh.h[a]});
      if (!mesh.far(wall) || gap >= needed * (1 - 1e-6) || (worst && worst->limit - worst->value >= needed - gap))
        continue;
      worst =
          Warning{"box", gap, needed,
                  fmt::format("'{}' is {:.3g} from the far wall {}, and needs {:.3g} for its size; move that wall out",
                              bodies.set.names[c], gap, wall_names[wall], needed)};
    }
  }
  return worst;
}

}  // namespace tuisku
