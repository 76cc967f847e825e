#include "src/deck/columns.hpp"

namespace tuisku {
namespace {

using Of = Column::Kind;
using Seen = const Observation&;

void add_surface_columns(const Settings& deck, int target, std::vector<Column>& columns) {
  const std::string& name = deck.target_name(target);
  for (int s = 0; s < int(deck.species.size()); ++s)
    if (deck.emits(target, s))
      columns.push_back({name + ".emitted." + deck.species[s].name, Of::current,
                         [s, target](Seen o) { return o.species[s].emitted[target]; }});
  if (const int c = target - wall_count; deck.conductor_of(target) != nullptr && deck.conductors[c].coating)
    columns.push_back({name + ".surface_potential", Of::level, [c](Seen o) { return o.surface_potentials[c]; }});
  if (deck.metered_source(target) != nullptr) {
    columns.push_back(
        {name + ".circuit_current", Of::current, [target](Seen o) { return o.circuit_currents[target]; }});
    columns.push_back({name + ".circuit_power", Of::rate, [target](Seen o) { return o.circuit_powers[target]; }});
  }
  if (std::count(deck.output.impacts.begin(), deck.output.impacts.end(), target) == 0) return;
  for (int s = 0; s < int(deck.species.size()); ++s)
    if (!deck.species[s].boltzmann)
      columns.push_back({name + ".power." + deck.species[s].name, Of::rate,
                         [s, target](Seen o) { return o.species[s].powers[target]; }});
}

void add_dielectric_columns(const Settings& deck, std::vector<Column>& columns) {
  for (std::size_t d = 0; d < deck.dielectrics.size(); ++d) {
    const std::string& name = deck.dielectrics[d].name;
    columns.push_back({name + ".surface_potential", Of::level, [d](Seen o) { return o.dielectrics[d].potential; }});
    columns.push_back({name + ".charge", Of::level, [d](Seen o) { return o.dielectrics[d].charge; }});
  }
  for (int target = deck.has_leaks() ? wall_count : deck.dielectric_target(0);
       target < deck.dielectric_target(int(deck.dielectrics.size())); ++target)
    columns.push_back({deck.target_name(target) + ".leak_current", Of::current,
                       [target](Seen o) { return o.leaks[target - wall_count]; }});
}

void add_gas_columns(const Settings& deck, std::vector<Column>& columns) {
  for (int s = 0; s < int(deck.species.size()) && !deck.gas_collisions.empty(); ++s) {
    const std::string& name = deck.species[s].name;
    if (deck.species[s].boltzmann) continue;
    columns.push_back({name + ".absorbed_power", Of::rate, [s](Seen o) { return o.species[s].absorbed_power; }});
    columns.push_back({name + ".collision_power", Of::rate, [s](Seen o) { return o.species[s].collision_power; }});
  }
  for (std::size_t n = 0; n < deck.gas_collisions.size(); ++n) {
    const GasCollisions& rule = deck.gas_collisions[n];
    const SpeciesSettings& species = deck.species[rule.species];
    for (int kind = 0; kind < process_kinds; ++kind) {
      const bool is_elastic = Process(kind) == Process::elastic;
      if (!is_elastic && species.is_electron_like() == (Process(kind) == Process::backward)) continue;
      const std::string process = is_elastic && !species.is_electron_like() ? "isotropic" : process_names[kind];
      columns.push_back({species.name + "." + process + "_rate." + rule.gas, Of::rate,
                         [n, kind](Seen o) { return o.collision_rates[n][kind]; }});
    }
  }
}

void add_force_columns(const Settings& deck, int conductor, std::vector<Column>& columns) {
  const auto add = [&](const char* name, Real3 Observation::Load::*part) {
    for (int a = 0; a < 3; ++a)
      columns.push_back({deck.conductors[conductor].name + name + "xyz"[a], Of::force,
                         [conductor, part, a](Seen o) { return (o.loads[conductor].*part)[a]; }});
  };
  add(".force_", &Observation::Load::force);
  add(".torque_", &Observation::Load::torque);
  if (deck.has_far_walls()) add(".outer_force_", &Observation::Load::outer);
}

}  // namespace

// The order is released. A new column goes last, and only into decks that use its feature.
std::vector<Column> history_columns(const Settings& deck) {
  std::vector<Column> columns{
      {"step", Of::state, [](Seen o) { return double(o.step); }},
      {"time", Of::state, [](Seen o) { return o.time; }},
      {"field_energy", Of::energy, [](Seen o) { return o.field_energy; }},
      {"kinetic_energy", Of::energy, [](Seen o) { return o.kinetic_energy; }},
      {"total_energy", Of::energy, [](Seen o) { return o.total_energy(); }},
      {"iterations", Of::last_solve, [](Seen o) { return o.iterations; }},
      {"residual", Of::last_solve, [](Seen o) { return o.residual; }},
  };
  const int species = int(deck.species.size()), conductors = int(deck.conductors.size());
  for (int s = 0; s < species; ++s)
    columns.push_back({deck.species[s].name + ".count", Of::level, [s](Seen o) { return o.species[s].count; }});
  for (int c = 0; c < conductors; ++c) {
    const std::string& name = deck.conductors[c].name;
    columns.push_back({name + ".potential", Of::level, [c](Seen o) { return o.conductor_potentials[c]; }});
    columns.push_back({name + ".charge", Of::level, [c](Seen o) { return o.conductor_charges[c]; }});
  }

  for (const int target : deck.targets())
    for (int s = 0; s < species; ++s)
      columns.push_back({deck.target_name(target) + ".current." + deck.species[s].name, Of::current,
                         [s, target](Seen o) { return o.species[s].currents[target]; }});

  for (int s = 0; s < species && deck.output.moments; ++s) {
    const std::string& name = deck.species[s].name;
    for (int a = 0; a < 3; ++a)
      columns.push_back(
          {name + ".temperature_" + "xyz"[a], Of::state, [s, a](Seen o) { return o.species[s].temperature[a]; }});
    if (!deck.coulomb.empty())
      columns.push_back({name + ".temperature", Of::state, [s](Seen o) {
                           return dot(o.species[s].temperature, Real3{1, 1, 1}) / 3;
                         }});
    for (int a = 0; a < 3; ++a)
      columns.push_back({name + ".drift_" + "xyz"[a], Of::state, [s, a](Seen o) { return o.species[s].drift[a]; }});
  }
  for (const int target : deck.targets()) add_surface_columns(deck, target, columns);
  add_gas_columns(deck, columns);
  for (const int conductor : deck.output.forces) add_force_columns(deck, conductor, columns);
  add_dielectric_columns(deck, columns);
  return columns;
}

std::vector<std::string> names_of(const std::vector<Column>& columns) {
  std::vector<std::string> names(columns.size());
  std::transform(columns.begin(), columns.end(), names.begin(), [](const Column& column) { return column.name; });
  return names;
}

std::vector<double> row_of(const std::vector<Column>& columns, const Observation& observation) {
  std::vector<double> row(columns.size());
  std::transform(columns.begin(), columns.end(), row.begin(),
                 [&](const Column& column) { return column.value(observation); });
  return row;
}

}  // namespace tuisku
