#include "src/sim/bodies/points.hpp"

#include "src/comm/sorting.hpp"
#include "src/sim/dielectrics/media.hpp"
#include "src/solver/conductors/green_table.hpp"

namespace tuisku {
namespace {

void share_out(const Communicator& comm, std::vector<SurfacePoint> placed, ConductorSet& set) {
  set.shares = {comm.sum(std::int64_t(placed.size())), comm.size()};
  const auto less = [](const SurfacePoint& p, const SurfacePoint& q) {
    return std::tie(p.conductor, p.x[2], p.x[1], p.x[0]) < std::tie(q.conductor, q.x[2], q.x[1], q.x[0]);
  };
  std::int64_t number = set.shares.first(comm.rank());
  for (const SurfacePoint& point :
       sort_over_ranks(comm, std::move(placed), less, [&](std::int64_t n) { return set.shares.holder(n); }))
    set.points.push_back({point, number++});
}

}  // namespace

void place_all(const Communicator& comm, const std::vector<Draft>& drafts, const Problem& problem, SurfaceFit fit,
               Bodies& bodies) {
  const Mesh mesh = problem.lattice.unit_cell(problem.mesh);
  const auto is_exposed = [&](const Real3& x, int own = -1) {
    const auto solid = [&](int c) {
      return c != own && std::binary_search(bodies.solid.begin(), bodies.solid.end(), c);
    };
    return !bodies.tree.surfaces().any_encloses(solid, mesh.wrapped(x) * mesh.h, mesh.active());
  };
  const auto is_side_exposed = [&](const Sample& sample, const Real3& normal) {
    return is_exposed(sample.x + 1e-4 * (normal / mesh.h));
  };
  const bool has_plasma = !problem.species.empty();
  const auto exposed_sides = [&](const Sample& sample) {
    return has_plasma ? int(is_side_exposed(sample, sample.normal)) + int(is_side_exposed(sample, -1 * sample.normal))
                      : 0;
  };
  const Media media(problem, bodies);
  const std::optional<CoatingSetup> bare;
  std::optional<HostGreenTable> green;
  std::vector<SurfacePoint> placed;
  for (int c = 0; c < int(drafts.size()); ++c) {
    std::vector<SurfacePoint> points;
    if (const std::optional<Wire>& wire = drafts[c].wire) {
      if (!green) green.emplace(mesh);
      points = wire->place(green->green, comm.rank(), comm.size());
      for (SurfacePoint& point : points) {
        point.exposed_area *= int(has_plasma && is_exposed(point.x, c));
        point.z /= media.permittivity_near(point.x);
      }
    } else {
      const std::optional<CoatingSetup>& coating = problem.coatings.empty() ? bare : problem.coatings[c];
      const Exposure pressed = problem.has_fluids && !problem.output.forces.empty() ? is_side_exposed : Exposure();
      points = coating ? place_coated_points(drafts[c].samples, mesh, c, fit, is_side_exposed, pressed)
                       : place_points(drafts[c].samples, mesh, c, fit, exposed_sides, pressed);
      for (SurfacePoint& point : points) {
        point.z /= fit == SurfaceFit::potential ? problem.numerics.stiffening : 1;
        point.z /= media.permittivity_near(point.x);
        if (coating && point.coated_area() > 0) point.z += coating->elastance / point.coated_area();
      }
    }
    placed.insert(placed.end(), points.begin(), points.end());
    bodies.point_counts.push_back(std::int64_t(points.size()));
    for (const SurfacePoint& point : points) bodies.areas[c] += point.exposed_area * double(problem.lattice.copies());
  }
  comm.sum_each(bodies.point_counts);
  comm.sum_each(bodies.areas);
  share_out(comm, std::move(placed), bodies.set);
}

}  // namespace tuisku
