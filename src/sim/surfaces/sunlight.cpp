#include "src/sim/surfaces/sunlight.hpp"

namespace tuisku {
namespace {

class SunRays {
 public:
  SunRays(const Problem& problem, const Bodies& bodies)
      : emission_(problem.emission.value()),
        bodies_(bodies),
        exposed_(problem, bodies),
        scene_(host_scene(problem, bodies)),
        mesh_(problem.mesh),
        lattice_(problem.lattice),
        light_(emission_.light * mesh_.active()) {
    constexpr double rays_in_all = 4e5;  // a large surface needs few in each cell
    double cells = double(bodies.points()) * double(problem.lattice.copies());
    for (int wall = 0; wall < wall_count; ++wall) {
      const int a = wall / 2;
      if (emission_.photo[wall]) cells += double(mesh_.cells[next_axis(a)]) * mesh_.cells[previous_axis(a)];
      wraps_ = wraps_ || (!mesh_.periodic(a) && light_[a] != 0);
    }
    const double in_a_face = std::clamp(rays_in_all / std::max(cells, 1.0), 4.0, 256.0);
    per_edge_ = int(mesh_.dimensions() == 3 ? std::sqrt(in_a_face) : in_a_face);
  }

  void add_cell(const Int3& cell, EmittingSurfaces& lit) const {
    if (!may_hold_surface(cell)) return;
    for (int a = 0; a < 3; ++a) {
      if (light_[a] == 0) continue;
      Int3 rays{};
      for (int b = 0; b < 3; ++b) rays[b] = b == a || mesh_.flat(b) ? 1 : per_edge_;
      const std::uint64_t face = 3 * ravel(cell, mesh_.cells) + a;
      Random jitter(face);
      std::map<int, std::vector<Spot>> by_target;
      for_each_index({{}, rays}, [&](const Int3& ray) {
        Real3 entry = to_real(cell);
        for (int b = 0; b < 3; ++b)
          entry[b] += b == a ? double(light_[a] < 0) : (ray[b] + (mesh_.flat(b) ? 0.5 : jitter.uniform())) / rays[b];
        if (const std::optional<Spot> spot = trace(cell, entry))
          by_target[scene_.target_of(spot->surface)].push_back(*spot);
      });
      const double cross_section = std::abs(light_[a]) * mesh_.cell_volume() / mesh_.h[a] / double(product(rays));
      for (const auto& [target, spots] : by_target) add_patch(face, target, cross_section, spots, lit);
    }
  }

  /// A cell's rays would mostly miss a thin wire, so its side has its own, spread evenly over its shadow.
  void add_wire(const Wire& wire, const Box& cells, EmittingSurfaces& lit) const {
    constexpr int along = 4, across = 16;
    const WireShape shape = wire.shape();
    const int target = conductor_target(shape.conductor);
    const Real3 side = cross(shape.along, light_);
    if (!emission_.photo[target] || norm(side) < 1e-9) return;
    const Real3 to_sun = cross(shape.along, unit(side));
    const double length = shape.length / (along * shape.stations);
    std::vector<Spot> all;
    for_each_index({{}, {across, along * shape.stations, 1}}, [&](const Int3& ray) {
      const double sine = (2 * ray[0] + 1.0) / across - 1;
      const Real3 normal = sine * unit(side) + std::sqrt(1 - sine * sine) * to_sun;
      all.push_back(
          {(wire.start() + (ray[1] + 0.5) * length * shape.along + (shape.radius + 10 * lead) * normal) / mesh_.h,
           normal});
    });
    std::map<std::int64_t, std::vector<Spot>> by_cell;
    lattice_.for_each_in(mesh_, all, cells, [&](const Int3& copy, std::size_t n, const Int3& cell) {
      const Real3 x = mesh_.wrapped(all[n].x + to_real(copy * lattice_.period(mesh_)));
      const Hit hit = first_hit(x, -1 * all[n].normal, 0, 20 * lead);
      if (hit.patch != nullptr && is_in_box(x, mesh_) && sees_sun(x) && !exposed_.is_in_solid(x))
        by_cell[ravel(cell, mesh_.cells)].push_back({x, all[n].normal, surface_of(hit)});
    });
    for (const auto& [cell, spots] : by_cell)
      add_patch(3 * product(mesh_.cells) + cell, target, 2 * shape.radius / across * length * norm(side), spots, lit);
  }

 private:
  /// A surface in a cell's face belongs to the cell that the light comes from.
  static constexpr double lead = 1e-7;

  /// Where a path along a direction leaves a box of cells: the length of the path, and the side, numbered as walls are.
  [[nodiscard]] std::pair<double, int> exit_from(const Box& box, const Real3& x, const Real3& direction) const {
    std::pair<double, int> exit{never, 0};
    for (int a = 0; a < 3; ++a)
      if (const bool up = direction[a] > 0; direction[a] != 0)
        exit = std::min(exit, {((up ? box.high[a] : box.low[a]) - x[a]) * mesh_.h[a] / direction[a],
                               up ? high_wall(a) : low_wall(a)});
    return exit;
  }

  [[nodiscard]] bool touches(const Int3& cell, int wall) const {
    return cell[wall / 2] == (wall % 2 == 0 ? 0 : mesh_.cells[wall / 2] - 1);
  }

  [[nodiscard]] bool may_hold_surface(const Int3& cell) const {
    for (int wall = 0; wall < wall_count; ++wall)
      if (emission_.photo[wall] && touches(cell, wall)) return true;
    const double radius = norm(mesh_.h * mesh_.active()) / 2 + 1e-5;
    return scene_.clearance((to_real(cell) + Real3{0.5, 0.5, 0.5}) * mesh_.h, 2 * radius) < radius;
  }

  [[nodiscard]] Hit first_hit(const Real3& x, const Real3& direction, double first, double last) const {
    return scene_.first_hit(x * mesh_.h, direction, first, last);
  }
  [[nodiscard]] int surface_of(const Hit& hit) const { return wall_count + int(hit.patch - scene_.surfaces.patches); }

  void add_patch(std::uint64_t place, int target, double cross_section, const std::vector<Spot>& spots,
                 EmittingSurfaces& lit) const {
    const PhotoSetup& photo = emission_.photo[target].value();
    lit.patches.push_back({place * emission_.photo.size() + target, int(lit.spots.size()), int(spots.size()),
                           photo.species, photo.flux * cross_section * double(spots.size()), photo.thermal_speed});
    lit.spots.insert(lit.spots.end(), spots.begin(), spots.end());
  }

  [[nodiscard]] bool sees_sun(Real3 x) const {
    constexpr int most_legs = 1000;
    const Real3 back = -1 * light_;
    for (int leg = 0; leg < most_legs; ++leg) {
      const auto [length, wall] = exit_from({{}, mesh_.cells}, x, back);
      if (first_hit(x, back, leg == 0 ? -lead : 0, length).patch != nullptr) return false;
      if (!wraps_ || !mesh_.periodic(wall / 2)) break;
      x = x + length * (back / mesh_.h);
      x[wall / 2] = wall % 2 == 0 ? mesh_.cells[wall / 2] : 0;
    }
    return true;
  }

  /// The spot in a cell that the ray through `entry` lights, if that emits.
  [[nodiscard]] std::optional<Spot> trace(const Int3& cell, const Real3& entry) const {
    const auto [length, wall] = exit_from({cell, cell + Int3{1, 1, 1}}, entry, light_);
    const Hit hit = first_hit(entry, light_, lead, length + lead);
    if (hit.patch == nullptr ? !touches(cell, wall) : is_side_of_wire(bodies_, *hit.patch)) return std::nullopt;
    const int surface = hit.patch != nullptr ? surface_of(hit) : wall;
    if (!emission_.photo[scene_.target_of(surface)] || !sees_sun(entry)) return std::nullopt;
    const auto short_of_it = [&, end = std::min(hit.t, length)](double gap) {
      return entry + std::max(0.0, end - gap) * (light_ / mesh_.h);
    };
    if (exposed_.is_in_solid(short_of_it(1e-4))) return std::nullopt;
    const Real3 x = kept_in(cell, short_of_it(10 * lead));
    return Spot{x, scene_.impact({x, light_}, 0, surface).normal, surface};
  }

  const EmissionSetup& emission_;
  const Bodies& bodies_;
  ExposedSurfaces exposed_;
  Scene scene_;
  Mesh mesh_;
  Lattice lattice_;
  Real3 light_;
  bool wraps_ = false;  ///< round periodic axes; not if light would then never come in through a wall
  int per_edge_;
};

}  // namespace

EmittingSurfaces find_lit_surfaces(const Problem& problem, const Bodies& bodies, const Box& cells) {
  EmittingSurfaces lit;
  const auto& photo = problem.emission.value().photo;
  if (std::none_of(photo.begin(), photo.end(), [](const auto& setup) { return setup.has_value(); })) return lit;
  const SunRays rays(problem, bodies);
  for_each_index(cells, [&](const Int3& cell) { rays.add_cell(cell, lit); });
  for (const Wire& wire : bodies.wires) rays.add_wire(wire, cells, lit);
  return lit;
}

}  // namespace tuisku
