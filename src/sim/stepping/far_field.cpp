#include "src/sim/stepping/far_field.hpp"

#include "physics/tuned.hpp"
#include "src/sim/bodies/far_walls.hpp"

namespace tuisku {
namespace {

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

FarField::FarField(const Domain& domain, const Problem& problem, const Bodies& bodies,
                   const SharedCapacitance& capacitance)
    : held_(domain.field("tuisku::far::held")), memory_(problem.species.empty() ? 1 : tuned::steady_steps) {
  const Mesh& mesh = problem.mesh;
  // With a quarter of the mean's memory, the potential relaxes at the critical damping.
  ByWall hold{};
  for (int wall = 0; wall < wall_count; ++wall) hold[wall] = tuned::steady_steps / 4 * conductance(problem, wall);
  hold_ = domain.field("tuisku::far::hold", domain.block().owned, [&](const Int3& node) {
    return over_far_walls(mesh, node, [&](int wall) { return hold[wall]; });
  });

  // The potential falls as r^−k: k is 1 in a vacuum, and 2 in a presheath.
  const Real3 centre = centre_of(bodies, mesh);
  diagonal_ = domain.field("tuisku::far::diagonal", domain.block().owned, [&](const Int3& node) {
    const Real3 x = to_real(node) * mesh.h - centre;
    const double r = norm(x), k = std::min(1 + r / problem.scales.screening_length, 2.0);
    return over_far_walls(mesh, node, [&](int wall) { return hold[wall] + k * std::abs(x[wall / 2]) / (r * r); });
  });
  if (Multipoles::reach_walls(problem, bodies)) multipoles_.emplace(domain, problem, bodies, capacitance->points());
}

void FarField::after_solve(const Step& step) {
  multiply(1 / memory_, hold_, step.field.potential, 1 - 1 / memory_, held_);
  if (multipoles_) multipoles_->add(1 / memory_, step.surface_charges, held_);
}

}  // namespace tuisku
