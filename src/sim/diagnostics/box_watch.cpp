#include "src/sim/diagnostics/box_watch.hpp"

#include <fmt/format.h>

#include "src/deck/validity/collision_range.hpp"
#include "src/deck/validity/range.hpp"
#include "src/sim/bodies/far_walls.hpp"
#include "src/sim/diagnostics/measures.hpp"

namespace tuisku {
namespace {

/// The true current that the open walls let in.
double inflow(const Settings& deck, const SpeciesSettings& species) {
  const Real3& size = deck.grid.size;
  double flow = 0;
  for (int wall = 0; wall < wall_count; ++wall)
    if (const int a = wall / 2; deck.walls[wall].particles == ParticleWall::open)
      flow += size[next_axis(a)] * size[previous_axis(a)] *
              one_way_flux(species.kappa.mean_scale * species.thermal_speed[a], inward(wall) * species.drift[a]);
  return flow * species.density * species.charge / species.speedup;
}

/// Of the plasma that shields this potential. A temperature far above it takes no part in that.
double pressure(const Settings& deck, double potential) {
  double sum = 0;
  for (const SpeciesSettings& species : deck.species)
    sum += species.density * std::min(species.thermal_energy(), std::abs(species.charge * potential) / 2.5);
  return sum;
}

/// The mean of the open walls' potentials, if any has one.
std::optional<double> potential_outside(const Settings& deck) {
  std::vector<double> potentials;
  for (const WallSettings& wall : deck.walls)
    if (wall.particles == ParticleWall::open && wall.potential)
      for (const double bound : wall.drive ? wall.drive->bounds() : std::array{*wall.potential, *wall.potential})
        potentials.push_back(bound);
  return potentials.empty() ? std::nullopt : std::optional(mean(potentials));
}

/// Of the running mean of the potential, over the free nodes that lie so many cells inside a wall.
std::optional<double> mean_in_layer(const Domain& domain, const Sheaths& sheaths, int wall, int depth) {
  const Mesh& mesh = domain.mesh();
  const int a = wall / 2, layer = wall == low_wall(a) ? depth : mesh.cells[a] - depth;
  const Vector inside = domain.field("tuisku::box::inside", domain.block().owned, [&](const Int3& node) {
    return int(node[a] == layer && !mesh.on_fixed_wall(node));
  });
  std::array<double, 2> sums{dot(inside, sheaths.mean_potential()), sum(inside)};
  domain.comm().sum_each(sums);
  return sums[1] > 0 ? std::optional(sums[0] / sums[1]) : std::nullopt;
}

/// Of a species at a wall that has this potential and this distance from the centre.
std::optional<Warning> depth_warning(const Settings& deck, int s, int wall, double potential, double distance) {
  constexpr double most_screened = 0.7, most_in_gas = 0.3, rare_collisions = 0.01, most_in_field = 0.1;
  const SpeciesSettings& species = deck.species[s];
  const double fall = -species.charge * potential, energy = species.energy();
  if (!species.is_loaded() || energy == 0) return std::nullopt;
  const auto warn = [&](double value, double limit, const char* why) {
    return Warning{
        "box", value, limit,
        fmt::format("the far wall {} attracts '{}' with {:.3g} times their energy, and {}; put the far walls "
                    "half as far again, or more",
                    wall_names[wall], species.name, fall / energy, why)};
  };
  // A screened potential falls faster than 1/r, and so turns away some of what Liouville's theorem lets in.
  const double hottest = plasma_volts(deck) * deck.constants().elementary_charge,
               screened = fall / std::sqrt(hottest * energy) / (1 + std::pow(2 * screening_length(deck) / distance, 2));
  if (screened > most_screened) return warn(screened, most_screened, "lies in the sheath, so it lets in too many");
  const double collisions = collision_frequency(deck, s) * distance / std::sqrt(energy / species.mass);
  if (fall > most_in_gas * energy && collisions > rare_collisions)
    return warn(fall / energy, most_in_gas, "leaves out those that collisions trap beyond it");
  if (fall > most_in_field * energy && gyroradius(deck, species, std::sqrt(energy / species.mass)) < distance)
    return warn(fall / energy, most_in_field, "lets in those that the magnetic field would keep away");
  return std::nullopt;
}

}  // namespace

std::optional<Warning> far_wall_warning(const Settings& deck, const Domain& domain, const Problem& problem,
                                        const Bodies& bodies, const Simulation& simulation) {
  const Sheaths& sheaths = simulation.plasma().sheaths();
  const Mesh& mesh = problem.mesh;
  for (int wall = 0; wall < wall_count && sheaths.view().exists(); ++wall) {
    if (!mesh.far(wall)) continue;
    const int a = wall / 2;
    const double potential = mean_in_layer(domain, sheaths, wall, 0).value_or(0), centre = centre_of(bodies, mesh)[a],
                 distance = problem.units.length * (wall == low_wall(a) ? centre : mesh.size()[a] - centre);
    for (int s = 0; s < int(deck.species.size()); ++s)
      if (auto warning = depth_warning(deck, s, wall, potential, distance)) return warning;
  }
  return std::nullopt;
}

double field_at_open_walls(const Domain& domain, const Problem& problem, const Simulation& simulation) {
  const Sheaths& sheaths = simulation.plasma().sheaths();
  const Mesh& mesh = problem.mesh;
  double strongest = 0;
  for (int wall = 0; wall < wall_count && sheaths.view().exists(); ++wall) {
    if (!problem.walls.is_open(wall) || !mesh.fixed(wall) || problem.walls.drives[wall]) continue;
    if (const std::optional<double> inside = mean_in_layer(domain, sheaths, wall, 1))
      strongest = std::max(strongest, std::abs(*inside - problem.walls.potentials[wall]) / mesh.h[wall / 2]);
  }
  return strongest / problem.units.length;
}

// docs/validation.md has the runs behind the limits.
std::optional<Warning> box_warning(const Settings& deck, const Table& rows, double wall_field) {
  constexpr double least_field = 0.035;  // ε0 E² over the pressure
  constexpr double all_but_all = 0.85;
  const std::optional<double> plasma = potential_outside(deck);
  if (!plasma || deck.has_far_walls() || is_planar(deck) || rows.rows.empty()) return std::nullopt;
  const bool is_cylinder =
      std::any_of(deck.walls.begin(), deck.walls.end(), [](const WallSettings& w) { return w.periodic(); });
  const double most = is_cylinder ? 0.46 : 0.17;
  for (const SpeciesSettings& species : deck.species) {
    const double entering = species.is_loaded() ? inflow(deck, species) : 0;
    if (entering == 0) continue;
    // Without its field, a conductor would take what is in its way in a box of any size.
    double drawn = 0, deepest = 0;
    for (const ConductorSettings& conductor : deck.conductors) {
      const double potential = mean(rows[conductor.name + (conductor.coating ? ".surface_potential" : ".potential")]),
                   swing = conductor.bias.frequency() > 0
                               ? (conductor.bias.bounds()[1] - conductor.bias.bounds()[0]) / 4
                               : 0,
                   fall = species.charge * (*plasma - potential) + std::abs(species.charge) * swing;
      if (fall <= 0) continue;
      drawn += mean(net_current(rows, conductor.name, species)) / entering * fall / (fall + species.energy());
      deepest = std::max(deepest, std::abs(potential - *plasma) + swing);
    }
    const bool reaches_wall =
        deck.constants().permittivity * wall_field * wall_field > least_field * pressure(deck, deepest);
    if (const double limit = reaches_wall ? most : all_but_all; drawn > limit)
      return Warning{
          "box", drawn, limit,
          fmt::format("the conductors draw {:.0f} % of the '{}' that come in, and their field reaches the open "
                      "walls, so the box sets that current; {}put those walls half as far again, or more",
                      100 * drawn, species.name, is_cylinder ? "" : "use 'potential: far', or ")};
  }
  return std::nullopt;
}

}  // namespace tuisku
