// The rays that sample a conductor's surface, in rows that ranks can share out.
#pragma once

#include "src/geometry/shapes.hpp"
#include "src/geometry/surface_points.hpp"

namespace tuisku {

inline constexpr int rays_per_edge = 4;

/// The range of cell coordinates in which samples are kept.
inline Bounds window(const Bounds& shape, const Mesh& mesh) {
  constexpr double margin = 1e-6;  // leaves out a face that lies in a wall, or in a periodic seam
  Bounds kept{shape.low / mesh.h - Real3{1, 1, 1}, shape.high / mesh.h + Real3{1, 1, 1}};
  for (int a = 0; a < 3; ++a) {
    if (mesh.periodic(a) && shape.high[a] - shape.low[a] < mesh.size()[a] * (1 - 1e-9)) continue;
    kept.low[a] = std::max(kept.low[a], margin);
    kept.high[a] = std::min(kept.high[a], mesh.cells[a] - margin);
  }
  return kept;
}

class Rays {
 public:
  /// Rays along one axis, at one place `across`.
  struct Row {
    int axis, across;
    Box rays;
    Real3 pitch;
    int family = 1;  ///< the rows along this axis
  };

  Rays(const Tree& conductor, const Mesh& mesh, double per_edge = rays_per_edge)
      : surfaces_(conductor.surfaces()), mesh_(mesh), kept_(window(bounds_of(conductor.patches()), mesh)) {
    for (int a = 0; a < 3; ++a) {
      if (mesh.flat(a)) continue;
      Row row{a, a == 2 ? 1 : 2, {{0, 0, 0}, {1, 1, 1}}, {1, 1, 1}};
      for (const int b : {next_axis(a), previous_axis(a)}) {
        if (mesh.flat(b)) continue;
        row.pitch[b] = 1 / per_edge;
        const auto in_rays = [=](double x) { return std::clamp(x * per_edge, -1e8, 1e8); };
        row.rays.low[b] = int(std::floor(in_rays(kept_.low[b])));
        row.rays.high[b] = int(std::ceil(in_rays(kept_.high[b])));
      }
      row.family = row.rays.extent()[row.across];
      for (const int end = row.rays.high[row.across]; row.rays.low[row.across] < end; ++row.rays.low[row.across]) {
        row.rays.high[row.across] = row.rays.low[row.across] + 1;
        rows_.push_back(row);
      }
    }
  }

  [[nodiscard]] const Bounds& kept() const { return kept_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  template <class Visit>
  void cast(const Row& row, Visit visit) const {
    const int a = row.axis;
    const double cross_section = row.pitch[0] * row.pitch[1] * row.pitch[2] * mesh_.cell_volume() / mesh_.h[a];
    Real3 step{};
    step[a] = 1;
    for_each_index(row.rays, [&](const Int3& ray) {
      Real3 from = (to_real(ray) + Real3{0.5, 0.5, 0.5}) * row.pitch * mesh_.h;
      from[a] = kept_.low[a] * mesh_.h[a];
      surfaces_.for_each_hit(from, step, Surfaces::any_conductor, [&](const Hit& hit) {
        const Real3 at = from + hit.t * step, normal = unit(hit.patch->normal(at) * mesh_.active());
        // Rays along a meet an area dS over a cross-section |n_a| dS, and the n_a² add up to one.
        if (kept_.distance(at / mesh_.h) == 0) visit(Sample{at / mesh_.h, normal, cross_section * std::abs(normal[a])});
      });
    });
  }

 private:
  Surfaces surfaces_;
  Mesh mesh_;
  Bounds kept_;
  std::vector<Row> rows_;
};

}  // namespace tuisku
