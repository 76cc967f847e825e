#include "src/sim/bodies/placement.hpp"

#include <fmt/ranges.h>

#include "src/geometry/shapes.hpp"
#include "src/geometry/thin_parts.hpp"

namespace tuisku {
namespace {

constexpr double rounding = 1e-6;

/// Under a cell long, or a cylinder under half a cell thick, whose charge the grid would set and not its radius.
bool too_small(const std::vector<Patch>& patches, const Bounds& bounds, const Mesh& mesh) {
  Real3 cells = (bounds.high - bounds.low) * mesh.inverse_h();
  std::sort(cells.begin(), cells.end());
  const Patch& first = patches[0];
  const bool thin_tube = first.kind == Patch::Kind::tube && first.radius < 0.25 - rounding;
  if (mesh.dimensions() == 3) return cells[2] < 1 - rounding || cells[1] < 0.5 - rounding || thin_tube;
  return mesh.dimensions() == 2 && cells[2] < 1 - rounding;
}

/// Faces that lie in a wall or a periodic seam are not part of a surface.
bool is_within_faces(const Real3& x, const Mesh& mesh) {
  constexpr Real3 margin{1e-5, 1e-5, 1e-5};
  return Bounds{margin, mesh.size() - margin}.distance(x) == 0;
}

std::string wall_fault(const Bounds& bounds, bool floats, const Mesh& mesh) {
  for (int wall = 0; wall < wall_count; ++wall) {
    const int a = wall / 2;
    const double size = mesh.size()[a], low = bounds.low[a], high = bounds.high[a];
    const double gap = wall == low_wall(a) ? low : size - high, depth = wall == low_wall(a) ? high : size - low;
    if (mesh.periodic(a)) {
      if (!mesh.flat(a) && high - low >= size * (1 - 1e-9) && gap > rounding)
        return fmt::format(
            "is as long as the periodic axis {}, and does not reach from face to face; make it do so, or make it "
            "shorter",
            wall_names[wall][0]);
    } else if (depth < rounding) {
      return fmt::format("lies in the wall {}; move it a little into the box", wall_names[wall]);
    } else if (floats && mesh.fixed(wall) && gap < rounding) {
      return fmt::format(
          "floats, and touches the wall {}, which has a fixed potential; leave a gap, or give it a potential with no "
          "circuit",
          wall_names[wall]);
    }
  }
  return "";
}

/// A reflecting wall is a plane of symmetry, and a bar that spans a periodic axis is meant to be endless.
std::optional<Warning> clipping(const std::string& name, const std::vector<Patch>& patches, bool is_stl,
                                const Problem& problem) {
  const Mesh& mesh = problem.mesh;
  const Bounds bounds = bounds_of(patches);
  const bool may_be_endless = !is_stl && patches[0].kind != Patch::Kind::sphere;
  for (int wall = 0; wall < wall_count; ++wall) {
    const int a = wall / 2;
    const double size = mesh.size()[a], beyond = wall == low_wall(a) ? -bounds.low[a] : bounds.high[a] - size;
    const bool cuts = mesh.periodic(a) ? !mesh.flat(a) && !may_be_endless && bounds.high[a] - bounds.low[a] > size
                                       : problem.walls.particles[wall] != ParticleWall::reflect;
    if (cuts && beyond > 0.01 * mesh.h[a])
      return Warning{"clipped", beyond * problem.units.length, 0,
                     fmt::format("the box cuts '{}' off at {}, and {:.3g} of its length is left out; make the box "
                                 "larger, move the conductor, or end it at the wall",
                                 name, wall_names[wall], beyond * problem.units.length)};
  }
  return std::nullopt;
}

std::optional<Warning> coarseness(const std::string& name, const Tree& shape, bool is_stl, const Problem& problem) {
  const Mesh& mesh = problem.mesh;
  const double edge = mesh.longest_edge();
  const Patch& first = shape.patches()[0];
  constexpr double least_radius = 1.25, least_thickness = 0.5;  // a conductor acts an eighth of a cell larger
  if (mesh.dimensions() < 3) return std::nullopt;
  if (first.kind != Patch::Kind::triangle && first.kind != Patch::Kind::tube && first.radius < least_radius * edge)
    return Warning{"resolution", first.radius / edge, least_radius,
                   fmt::format("the radius of '{}' is {:.3g} cells, and under {} its charge is over 10 % wrong; use "
                               "more cells",
                               name, first.radius / edge, least_radius)};
  const ThinParts thin = is_stl ? find_thin_parts(shape, least_thickness) : ThinParts{};
  if (thin.length < edge) return std::nullopt;
  return Warning{"resolution", thin.thickness, least_thickness,
                 fmt::format("'{}' has booms or wires {:.3g} cells thick, as at {}; under {} the grid misses them, or "
                             "sets their charge; add each as a 'wire' that is connected to it, or use more cells",
                             name, thin.thickness, describe(thin.place, problem), least_thickness)};
}

}  // namespace

void warn_of_placement(const std::string& name, const Tree& shape, bool is_stl, const Problem& problem,
                       Warnings& warnings) {
  for (const auto& warning :
       {clipping(name, shape.patches(), is_stl, problem), coarseness(name, shape, is_stl, problem)}) {
    if (warning && !has(warnings, warning->name)) warnings.push_back(*warning);
  }
}

std::string describe(const Real3& x, const Problem& problem) {
  return fmt::format("[{:.4g}]", fmt::join(problem.origin + problem.units.length * x, ", "));
}

std::string placement_fault(const std::vector<Patch>& patches, bool is_wire, const Survey& survey, bool floats,
                            const Problem& problem) {
  const Mesh mesh = problem.lattice.unit_cell(problem.mesh);
  const Bounds bounds = bounds_of(patches);
  const std::string extent = fmt::format(
      "it spans {} to {}, and the {} {} to {}", describe(bounds.low, problem), describe(bounds.high, problem),
      problem.lattice.copies() > 1 ? "unit cell" : "box", describe({}, problem), describe(mesh.size(), problem));
  if (Bounds{Real3{} - bounds.high, mesh.size() - bounds.low}.distance({}) > rounding)
    return fmt::format(
        "lies outside the box: {}; move it, or change grid.origin, grid.size or an STL file's scale and offset",
        extent);
  if (!is_wire && too_small(patches, bounds, mesh))
    return fmt::format(
        "is smaller than the grid can resolve, under one cell across or a rod under half a cell thick: {}; use more "
        "cells or the shape 'wire', or check its units",
        extent);
  for (int a = 0; a < 3; ++a)
    if (problem.lattice.count[a] > 1 && (bounds.low[a] < rounding || bounds.high[a] > mesh.size()[a] - rounding))
      return fmt::format("reaches the edge of the array's first unit cell along {}: {}; keep it inside",
                         wall_names[low_wall(a)][0], extent);
  if (std::string fault = wall_fault(bounds, floats, mesh); !fault.empty()) return fault;
  if (survey.samples() == 0)
    return fmt::format("has no surface that the grid can resolve inside the box: {}; check its size and units", extent);
  return "";
}

std::optional<Real3> piercing_point(int wire, int other, const Tree& tree, const Mesh& mesh) {
  std::optional<Real3> found;
  for (const Patch& patch : tree.patches()) {
    if (patch.conductor != wire || patch.kind != Patch::Kind::tube) continue;
    const Real3 along = unit(patch.u), from = patch.origin - rounding * along;
    tree.surfaces().for_each_hit(from, along, other, [&](const Hit& hit) {
      if (hit.t <= norm(patch.u) + 2 * rounding && is_within_faces(from + hit.t * along, mesh))
        found = from + hit.t * along;
    });
  }
  return found;
}

std::optional<Real3> crossing_point(const std::vector<Sample>& samples, int other, const Tree& tree, const Mesh& mesh) {
  const auto meets = [&](const Real3& from, const Real3& step, double length) {
    const Hit hit = tree.surfaces().first_hit(from, step, -length, length, other);
    return hit.patch != nullptr && is_within_faces(from + hit.t * step, mesh);
  };
  for (const Sample& sample : samples) {
    const Real3 x = mesh.wrapped(sample.x) * mesh.h;
    for (int a = 0; a < 3; ++a) {
      Real3 step{};
      step[a] = mesh.active()[a];
      const Real3 along_surface = step - dot(step, sample.normal) * sample.normal;
      if (meets(x, (1 / std::max(1.0, norm(along_surface / mesh.h) * mesh.h[a])) * mesh.h[a] * along_surface,
                crossing_reach))
        return x;
    }
    if (meets(x, sample.normal, 1e-5)) return x;
  }
  return std::nullopt;
}

}  // namespace tuisku
