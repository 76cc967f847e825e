#include "src/sim/collisions/watch.hpp"

#include <fmt/format.h>

#include <numeric>

#include "src/deck/validity/collision_range.hpp"

namespace tuisku {

GasWatch::GasWatch(const Settings& deck, const Problem& problem)
    : deck_(deck), problem_(problem), sums_(deck.species.size()) {}

void GasWatch::note(const Observation& row) {
  const auto steps = double(row.step - std::exchange(last_row_, row.step));
  const auto time_of = [&](std::size_t s) { return steps * problem_.units.time * problem_.species[s].speedup; };
  for (std::size_t s = 0; s < sums_.size(); ++s) {
    sums_[s].particle_steps += row.species[s].count * steps;
    sums_[s].lost += row.species[s].collision_power * time_of(s);
  }
  for (std::size_t n = 0; n < row.collision_rates.size(); ++n) {
    const int s = deck_.gas_collisions[n].species;
    const double rate = std::reduce(row.collision_rates[n].begin(), row.collision_rates[n].end());
    if (rate > 0) sums_[s].collisions += rate * time_of(s) / problem_.species[s].weight;
  }
}

Warnings GasWatch::look(const Gas& gas, const std::vector<double>& counts, const std::vector<Real3>& variances,
                        double weight_factor, bool is_steady) {
  constexpr double fewest = 100;  // to judge by
  Warnings warnings;
  for (int s = 0; s < int(sums_.size()); ++s) {
    if (sums_[s].collisions < fewest || sums_[s].particle_steps == 0) continue;
    judge_step(s, warnings);
    if (is_steady) judge_bulk(s, counts[s], dot(variances[s], Real3{1, 1, 1}) / 3, weight_factor, warnings);
    sums_[s] = {};
  }
  judge_tables(gas, warnings);
  return warnings;
}

void GasWatch::judge_step(int species, Warnings& warnings) const {
  const double each = sums_[species].collisions / sums_[species].particle_steps;
  if (each > most_collisions)
    add_once(warnings, {"collisions", each, most_collisions,
                        fmt::format("'{}' now collide {:.3g} times a step, and above {:.3g} drifts and heating are "
                                    "off; use a shorter time.dt",
                                    deck_.species[species].name, each, most_collisions)});
}

/// Of electrons that keep their plasma up by ionization, at their mean density in the box.
void GasWatch::judge_bulk(int species, double count, double variance, double weight_factor, Warnings& warnings) const {
  const auto ionizes = [&](const GasCollisions& rule) {
    return rule.species == species && rule.tables->has(Process::ionization);
  };
  const Mesh& mesh = problem_.mesh;
  if (std::none_of(deck_.gas_collisions.begin(), deck_.gas_collisions.end(), ionizes) || mesh.dimensions() == 0 ||
      deck_.has_open_wall() || count * variance == 0)
    return;
  const Species& particle = problem_.species[species].particle;
  const std::string& name = deck_.species[species].name;
  const double per_cell = count / double(product(mesh.cells)),
               debye_length =
                   std::sqrt(variance * particle.mass * mesh.cell_volume() / per_cell) / std::abs(particle.charge),
               cell = mesh.longest_edge() / debye_length;

  constexpr double longest_cell = 0.5;
  constexpr int enough_cells = 100;
  int across = enough_cells;
  for (int a = 0; a < 3; ++a)
    if (!mesh.periodic(a)) across = std::min(across, mesh.cells[a]);
  if (cell > longest_cell && across < enough_cells)
    add_once(warnings,
             {"resolution", cell, longest_cell,
              fmt::format("a cell is {:.3g} Debye lengths of '{}', and above {:.3g} a discharge of {} cells is "
                          "too dense; use more cells",
                          cell, name, longest_cell, across)});

  // With N particles in a Debye length, the noise evens out their energies at 0.8 ν/N (Turner 2006).
  constexpr double most_mixing = 0.1;
  const Sums& sums = sums_[species];
  const double energy = 1.5 * particle.mass * variance * problem_.units.energy(),
               mixing = 0.8 * sums.collisions * cell / (per_cell / weight_factor) * energy / sums.lost;
  if (mesh.dimensions() == 1 && sums.lost > 0 && mixing > most_mixing)
    add_once(warnings,
             {"noise", mixing, most_mixing,
              fmt::format("the noise evens out the energies of '{}' at {:.2g} times the rate at which the gas "
                          "takes them, and above {:.2g} the density is off; use {:.2g} times the particles",
                          name, mixing, most_mixing, mixing / most_mixing)});
}

void GasWatch::judge_tables(const Gas& gas, Warnings& warnings) const {
  constexpr double most_beyond = 0.01;
  for (std::size_t n = 0; n < deck_.gas_collisions.size(); ++n) {
    const GasCollisions& rule = deck_.gas_collisions[n];
    const auto [all, beyond] = gas.totals()[problem_.gas.value().pair_of_entry[n]];
    if (beyond > most_beyond * all)
      add_once(warnings, {"cross_sections", beyond / all, most_beyond,
                          fmt::format("{:.0f} % of the collisions of '{}' with {} lie beyond {:g} eV, where the tables "
                                      "end and are taken as level; use longer tables",
                                      100 * beyond / all, deck_.species[rule.species].name, rule.gas,
                                      rule.tables->energies.back())});
  }
}

void GasWatch::persist(Archive& archive) {
  std::vector<std::array<double, 3>> stored;
  for (const Sums& sums : sums_) stored.push_back({sums.particle_steps, sums.collisions, sums.lost});
  archive.value("watch.gas", stored);
  archive.value("watch.last_row", last_row_);
  for (std::size_t s = 0; s < sums_.size(); ++s) sums_[s] = {stored[s][0], stored[s][1], stored[s][2]};
}

}  // namespace tuisku
