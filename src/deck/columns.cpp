#include "src/deck/columns.hpp"

namespace tuisku {

// The order is released. A new column goes last, and only into decks that use its feature.
std::vector<Column> history_columns(const Settings& deck) {
  using Of = Column::Kind;
  using Seen = const Observation&;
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
    columns.push_back({deck.species[s].name + ".count", Of::state, [s](Seen o) { return o.species[s].count; }});
  for (int c = 0; c < conductors; ++c) {
    const std::string& name = deck.conductors[c].name;
    columns.push_back({name + ".potential", Of::state, [c](Seen o) { return o.conductor_potentials[c]; }});
    columns.push_back({name + ".charge", Of::state, [c](Seen o) { return o.conductor_charges[c]; }});
  }

  const auto add_currents = [&](const std::string& name, int target) {
    for (int s = 0; s < species; ++s)
      columns.push_back({name + ".current." + deck.species[s].name, Of::current,
                         [s, target](Seen o) { return o.species[s].currents[target]; }});
  };
  for (int c = 0; c < conductors; ++c) add_currents(deck.conductors[c].name, conductor_target(c));
  for (int wall = 0; wall < wall_count; ++wall)
    if (!deck.walls[wall].periodic()) add_currents(wall_names[wall], wall);

  for (int s = 0; s < species && deck.output.moments; ++s) {
    const std::string& name = deck.species[s].name;
    for (int a = 0; a < 3; ++a)
      columns.push_back(
          {name + ".temperature_" + "xyz"[a], Of::state, [s, a](Seen o) { return o.species[s].temperature[a]; }});
    for (int a = 0; a < 3; ++a)
      columns.push_back({name + ".drift_" + "xyz"[a], Of::state, [s, a](Seen o) { return o.species[s].drift[a]; }});
  }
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
