#include "src/sim/forces/outer_drag.hpp"

#include <fmt/format.h>

#include "physics/drag.hpp"
#include "src/sim/bodies/far_walls.hpp"
#include "src/sim/diagnostics/measures.hpp"

namespace tuisku {
namespace {

double density_of(const Population& population, const Mesh& mesh) { return population.per_cell / mesh.cell_volume(); }
double variance_of(const Population& population) { return dot(population.thermal_speed, population.thermal_speed) / 3; }
/// kT/m + u², with a kappa distribution's core for T.
double stiffness_of(const Population& population) {
  return std::pow(population.kappa.debye_ratio(), 2) * variance_of(population) +
         dot(population.drift, population.drift);
}

/// A species that flows past screens less (Khrapak and others 2005).
double wake_length(const Problem& problem) {
  double inverse_square = 0;
  for (const SpeciesSetup& species : problem.species) {
    const Species& kind = species.particle;
    if (species.fluid)
      inverse_square += std::pow(species.fluid->debye_length(), -2);
    else if (species.population.per_cell > 0)
      inverse_square += density_of(species.population, problem.mesh) * kind.charge * kind.charge /
                        (kind.mass * stiffness_of(species.population));
  }
  return 1 / std::sqrt(inverse_square);
}

/// The box's part of a body, with its mirror images.
double images_of(const Mesh& mesh) {
  double images = 1;
  for (int wall = 0; wall < wall_count; ++wall) images *= mesh.far(wall) ? 1 : 2;
  return images;
}

/// Where a species' wake leaves the box. A fast flow has it on the axis, and a slow one all round.
double inner_radius(const Problem& problem, const Bodies& bodies, const Population& population) {
  const Mesh& mesh = problem.mesh;
  const Real3 centre = centre_of(bodies, mesh), along = unit(population.drift);
  double downstream = never, volume = images_of(mesh);
  for (int a = 0; a < 3; ++a) {
    volume *= mesh.size()[a];
    if (along[a] != 0) downstream = std::min(downstream, ((along[a] > 0 ? mesh.size()[a] : 0) - centre[a]) / along[a]);
  }
  const double all_round = std::cbrt(3 * volume / (4 * pi)), flow = dot(population.drift, population.drift);
  return all_round + (downstream - all_round) * flow / (flow + 3 * variance_of(population));
}

/// Calls visit(species, shell) for each that has a wake beyond the walls.
template <class Visit>
void for_each_wake(const Problem& problem, const Bodies& bodies, double charge, Visit visit) {
  if (!problem.mesh.has_far_walls() || charge == 0) return;
  const double images = images_of(problem.mesh), area = images * std::reduce(bodies.areas.begin(), bodies.areas.end());
  for (const SpeciesSetup& species : problem.species) {
    if (species.population.per_cell == 0 || species.population.drift == Real3{}) continue;
    const CoulombShell shell{species.particle.charge * images * charge / (4 * pi * species.particle.mass),
                             std::sqrt(area / (4 * pi)), inner_radius(problem, bodies, species.population),
                             wake_length(problem)};
    if (shell.inner < shell.outer) visit(species, shell);
  }
}

double mean_charge(const Problem& problem, const Table& rows, const std::string& conductor) {
  return mean(rows[conductor + ".charge"]) / problem.units.charge();
}

double mean_charge(const Problem& problem, const Table& rows, const Bodies& bodies) {
  double charge = 0;
  for (const std::string& name : bodies.set.names) charge += mean_charge(problem, rows, name);
  return charge;
}

}  // namespace

Real3 outer_field(const Problem& problem, const Bodies& bodies, double charge) {
  Real3 field{};
  for_each_wake(problem, bodies, charge, [&](const SpeciesSetup& species, const CoulombShell& shell) {
    const Population& population = species.population;
    const double drag =
        density_of(population, problem.mesh) * species.particle.mass * population.kappa.mean_of([&](double scale) {
          return shell.drag(norm(population.drift), scale * std::sqrt(variance_of(population)));
        });
    field = field + drag / (images_of(problem.mesh) * charge) * unit(population.drift);
  });
  return field;
}

void add_image_errors(const Problem& problem, const Bodies& bodies, const Table& rows, std::vector<MeanValue>& forces) {
  const Mesh& mesh = problem.mesh;
  if (forces.empty() || !mesh.has_far_walls() || rows.rows.empty()) return;
  const double nearest = nearest_far_wall(bodies, mesh);
  // Of the field at the nearest wall. It bounds what a sphere shows in a vacuum, 7 to 16 cells from that wall.
  const double share = 2e-4 + 0.025 * std::pow(mesh.longest_edge() / nearest, 2);
  const double field = share * images_of(mesh) * mean_charge(problem, rows, bodies) / (4 * pi * nearest * nearest);
  for (MeanValue& force : forces)
    if (const std::size_t dot = force.name.rfind(".force_"); dot != std::string::npos)
      force.error = std::hypot(force.error,
                               problem.units.force() * field * mean_charge(problem, rows, force.name.substr(0, dot)));
}

std::optional<Warning> outer_drag_warning(const Problem& problem, const Bodies& bodies, const Table& rows) {
  constexpr double most = 5;  // of the distance for a right-angle turn, in screening lengths (Khrapak and others 2002)
  if (problem.output.forces.empty() || rows.rows.empty()) return std::nullopt;
  double worst = 0;
  for_each_wake(problem, bodies, mean_charge(problem, rows, bodies),
                [&](const SpeciesSetup& species, const CoulombShell& shell) {
                  worst = std::max(worst, std::abs(shell.strength) / stiffness_of(species.population) / shell.outer);
                });
  if (worst <= most) return std::nullopt;
  return Warning{"box", worst, most,
                 fmt::format("the drag from beyond the far walls is too large: the conductors turn particles that pass "
                             "{:.3g} screening lengths away, and Coulomb's formula holds up to {}; move the walls out "
                             "past {:.3g}",
                             worst, most, wake_length(problem) * problem.units.length)};
}

}  // namespace tuisku
