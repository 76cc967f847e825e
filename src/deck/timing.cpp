#include "src/deck/timing.hpp"

#include <fmt/format.h>

#include "src/deck/read.hpp"
#include "src/deck/schema/schema.hpp"
#include "src/deck/validity/range.hpp"
#include "src/deck/validity/shortcuts.hpp"

namespace tuisku {
namespace {

/// `--set` of either replaces the other.
void choose_length(Json& time, DeckErrors& errors) {
  if (time.contains("steps") && time.contains("duration")) {
    const bool steps_set = errors.is_from_command_line("time.steps");
    if (steps_set == errors.is_from_command_line("time.duration"))
      return errors.add("time.duration", "is given beside 'steps'; keep one of the two");
    time.erase(steps_set ? "duration" : "steps");
  }
  if (!time.contains("steps") && !time.contains("duration"))
    errors.add("time.steps", "missing; give the run's length as 'steps' or as 'duration'");
}

void choose_speedups(Json& deck) {
  const auto is_auto = [](const Json& species) { return species.value("speedup", Json()) == "auto"; };
  if (std::none_of(deck["species"].begin(), deck["species"].end(), is_auto)) return;
  const Settings settings = read_settings(deck);
  for (const SpeciesSettings& species : settings.species)
    if (Json& entry = deck["species"][species.name]; is_auto(entry))
      entry["speedup"] = automatic_speedup(settings, species);
}

/// Turns `particles_per_cell: auto` into the fewest that raise no warning of noise, however long the run.
void choose_particles(Json& deck, const DeckData& data) {
  constexpr double least_in_cell = 16, least_in_box = 20000, most_in_cell = 1e5;
  std::vector<std::string> names;
  for (const auto& [name, species] : deck["species"].items())
    if (species.value("particles_per_cell", Json()) == "auto") names.push_back(name);
  if (names.empty()) return;
  const auto is_noisy_with = [&](double count) {
    for (const std::string& name : names) deck["species"][name]["particles_per_cell"] = int(count);
    Settings settings = read_settings(deck, data);
    if (settings.time.dt == 0) settings.time.dt = automatic_step(settings);
    settings.time.steps = std::int64_t(most_steps);
    return has(range_warnings(settings), "noise");
  };
  const Real3 cells = deck["grid"]["cells"].get<Real3>();
  const double least = std::max(least_in_cell, std::ceil(least_in_box / (cells[0] * cells[1] * cells[2])));
  double count = least;
  while (count <= most_in_cell && is_noisy_with(count)) count = std::ceil(1.25 * count);
  if (count > most_in_cell) is_noisy_with(least);  // the warning then says what else to change
}

/// Whether any step gives the same answer.
bool is_static(const Settings& deck) {
  const auto changes = [](const ConductorSettings& conductor) {
    return conductor.bias.changes_between(0, HUGE_VAL) ||
           (conductor.impedance && conductor.impedance->resistance > 0) ||
           (conductor.coating && conductor.coating->conductivity > 0);
  };
  return deck.species.empty() && !deck.has_leaks() &&
         std::none_of(deck.conductors.begin(), deck.conductors.end(), changes) &&
         std::none_of(deck.walls.begin(), deck.walls.end(), [](const WallSettings& wall) { return wall.drive; });
}

}  // namespace

void resolve_time(Json& deck, const DeckData& data, DeckErrors& errors) {
  if (!deck.is_object() || !deck["time"].is_object()) return;
  Json& time = deck["time"];
  choose_length(time, errors);
  if (!errors.empty()) return;
  choose_speedups(deck);
  choose_particles(deck, data);
  if (time["dt"] == "auto") {
    const Settings settings = read_settings(deck, data);
    const double longest = is_static(settings) ? 1 : automatic_step(settings);
    if (!std::isfinite(longest) || longest <= 0)
      return errors.add("time.dt", "needs a number, since no species' speed and no drive sets a limit for 'auto'");
    time["dt"] = longest;
  }
  if (!time.contains("duration")) return;
  const double steps = std::ceil(time["duration"].get<double>() / time["dt"].get<double>() * (1 - 1e-12));
  if (steps > most_steps)
    return errors.add("time.duration", fmt::format("takes {:.3g} steps, and the limit is {:g}", steps, most_steps));
  time["steps"] = std::int64_t(steps);
  time.erase("duration");
}

}  // namespace tuisku
