#include "src/sim/stepping/far_field.hpp"

#include "physics/tuned.hpp"
#include "src/sim/bodies/far_walls.hpp"

namespace tuisku {
namespace {

/// Each owned node's integral of per_area(wall, x) over its share of the far walls.
template <class PerArea>
Vector over_far_walls(const char* label, const Domain& domain, PerArea per_area) {
  const Mesh& mesh = domain.mesh();
  return domain.field(label, domain.block().owned, [&](const Int3& node) {
    double total = 0;
    for (int wall = 0; wall < wall_count; ++wall)
      if (mesh.far(wall) && mesh.on_wall(wall, node))
        total += 2 * mesh.node_volume(node) / mesh.h[wall / 2] * per_area(wall, to_real(node) * mesh.h);
    return total;
  });
}

/// About the charge that a unit area keeps out in a step, for each unit of its potential.
double conductance(const Problem& problem, int wall) {
  double total = 0;
  for (const SpeciesSetup& species : problem.species) {
    const Population& population = species.population;
    const Real3 core = population.kappa.debye_ratio() * population.thermal_speed;
    const double energy = species.particle.mass * (dot(core, core) / 3 + dot(population.drift, population.drift) / 2);
    if (energy > 0 && problem.walls.is_open(wall))
      total += entries_per_face(population, problem.mesh, wall) * std::pow(species.particle.charge, 2) / energy;
  }
  return total * problem.mesh.h[wall / 2] / problem.mesh.cell_volume();
}

}  // namespace

FarField::FarField(const Domain& domain, const Problem& problem, const Bodies& bodies)
    : held_(domain.field("tuisku::far::held")) {
  // With a quarter of the mean's memory, the potential relaxes at the critical damping.
  ByWall hold{};
  for (int wall = 0; wall < wall_count; ++wall) hold[wall] = tuned::steady_steps / 4 * conductance(problem, wall);
  hold_ = over_far_walls("tuisku::far::hold", domain, [&](int wall, const Real3& /*x*/) { return hold[wall]; });

  // The potential falls as r^−k: k is 1 in a vacuum, and 2 in a presheath.
  const Real3 centre = centre_of(bodies, problem.mesh);
  diagonal_ = over_far_walls("tuisku::far::diagonal", domain, [&](int wall, const Real3& x) {
    const double r = norm(x - centre), k = std::min(1 + r / problem.scales.screening_length, 2.0);
    return hold[wall] + k * std::abs((x - centre)[wall / 2]) / (r * r);
  });
}

void FarField::after_solve(const Step& step) {
  multiply(1 / tuned::steady_steps, hold_, step.field.potential, 1 - 1 / tuned::steady_steps, held_);
}

}  // namespace tuisku
