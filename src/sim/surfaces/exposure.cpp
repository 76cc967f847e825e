#include "src/sim/surfaces/exposure.hpp"

namespace tuisku {
namespace {

/// A surface in a cell's face belongs to the cell on its open side.
constexpr double ray_lead = 1e-7;

}  // namespace

Real3 kept_in(const Int3& cell, Real3 x) {
  for (int a = 0; a < 3; ++a) x[a] = std::clamp(x[a], double(cell[a]), std::nextafter(cell[a] + 1.0, 0.0));
  return x;
}

Scene host_scene(const Problem& problem, const Bodies& bodies) {
  Real3 period = problem.lattice.unit_cell(problem.mesh).size();
  for (int a = 0; a < 3; ++a) period[a] *= int(problem.lattice.count[a] > 1);
  return {problem.mesh, problem.walls.particles, bodies.tree.surfaces(), period};
}

bool is_side_of_wire(const Bodies& bodies, const Patch& patch) {
  const auto has_it = [&](const Wire& wire) { return wire.conductor() == patch.conductor; };
  return patch.kind == Patch::Kind::tube && std::any_of(bodies.wires.begin(), bodies.wires.end(), has_it);
}

bool ExposedSurfaces::is_in_solid(const Real3& x) const {
  const auto solid = [&](int c) { return std::binary_search(bodies_.solid.begin(), bodies_.solid.end(), c); };
  return scene_.surfaces.any_encloses(solid, scene_.in_unit_cell(x), scene_.mesh.active());
}

// Rays along an axis meet an area dS over a cross-section |n| dS, where n is that part of its normal. The n² of the
// three axes add up to one.
void ExposedSurfaces::trace(const Int3& cell, const Real3& entry, int toward_wall, double cross_section,
                            const Visit& visit) const {
  const Mesh& mesh = scene_.mesh;
  const int a = toward_wall / 2;
  Real3 way{};
  way[a] = -inward(toward_wall);
  const auto add = [&](double length, int surface) {
    const Real3 x = kept_in(cell, entry + (length - 10 * ray_lead) * (way / mesh.h));
    if (is_in_solid(mesh.wrapped(entry + (length - 1e-4) * (way / mesh.h)))) return;
    const Real3 normal = scene_.impact({x, way}, 0, surface).normal;
    visit({x, normal, surface}, cross_section * std::abs(normal[a]));
  };
  double from = ray_lead;
  while (true) {
    const Hit hit = scene_.first_hit(entry * mesh.h, way, from, mesh.h[a] + ray_lead);
    if (hit.patch == nullptr) break;
    if (!is_side_of_wire(bodies_, *hit.patch)) add(hit.t, wall_count + int(hit.patch - scene_.surfaces.patches));
    from = hit.t + 1e-5;
  }
  if (from < mesh.h[a] && !mesh.periodic(a) && cell[a] == (way[a] < 0 ? 0 : mesh.cells[a] - 1))
    add(mesh.h[a], toward_wall);
}

void ExposedSurfaces::add_wire(const Wire& wire, const Box& cells, const Visit& visit) const {
  constexpr int along = 4, around = 16;
  const Mesh& mesh = scene_.mesh;
  const WireShape shape = wire.shape();
  const Real3 side = unit(cross(shape.along, std::abs(shape.along[0]) < 0.7 ? Real3{1, 0, 0} : Real3{0, 1, 0}));
  const double length = shape.length / (along * shape.stations);
  std::vector<Spot> all;
  for_each_index({{}, {around, along * shape.stations, 1}}, [&](const Int3& n) {
    const double angle = 2 * pi * (n[0] + 0.5) / around;
    const Real3 normal = std::cos(angle) * side + std::sin(angle) * cross(shape.along, side);
    all.push_back(
        {(wire.start() + (n[1] + 0.5) * length * shape.along + (shape.radius + 10 * ray_lead) * normal) / mesh.h,
         normal});
  });
  lattice_.for_each_in(mesh, all, cells, [&](const Int3& copy, std::size_t n, const Int3& /*cell*/) {
    const Real3 x = mesh.wrapped(all[n].x + to_real(copy * lattice_.period(mesh)));
    const Hit hit = scene_.first_hit(x * mesh.h, -1 * all[n].normal, 0, 20 * ray_lead);
    if (hit.patch != nullptr && is_in_box(x, mesh) && !is_in_solid(x + 1e-4 * (all[n].normal / mesh.h)))
      visit({x, all[n].normal, wall_count + int(hit.patch - scene_.surfaces.patches)},
            2 * pi * shape.radius / around * length);
  });
}

void ExposedSurfaces::for_each(const Box& cells, int first, int end, const Visit& visit) const {
  const Mesh& mesh = scene_.mesh;
  const Visit if_wanted = [&](const Spot& spot, double area) {
    if (target_of(spot) >= first && target_of(spot) < end) visit(spot, area);
  };
  const int per_edge = mesh.dimensions() == 3 ? 6 : 32;
  const double radius = norm(mesh.h * mesh.active()) / 2 + 1e-5;
  for_each_index(cells, [&](const Int3& cell) {
    const bool is_near =
        end > wall_count && scene_.clearance((to_real(cell) + Real3{0.5, 0.5, 0.5}) * mesh.h, 2 * radius) < radius;
    for (int wall = 0; wall < wall_count; ++wall) {
      const int a = wall / 2;
      const bool is_at_wall = wall >= first && wall < end && cell[a] == (wall % 2 == 0 ? 0 : mesh.cells[a] - 1);
      if (mesh.flat(a) || !(is_near || is_at_wall)) continue;
      Int3 rays{};
      for (int b = 0; b < 3; ++b) rays[b] = b == a || mesh.flat(b) ? 1 : per_edge;
      for_each_index({{}, rays}, [&](const Int3& ray) {
        Real3 entry = to_real(cell) + (to_real(ray) + Real3{0.5, 0.5, 0.5}) / to_real(rays);
        entry[a] = cell[a] + int(wall == low_wall(a));
        trace(cell, entry, wall, mesh.cell_volume() / mesh.h[a] / double(product(rays)), if_wanted);
      });
    }
  });
  for (const Wire& wire : bodies_.wires) add_wire(wire, cells, if_wanted);
}

}  // namespace tuisku
