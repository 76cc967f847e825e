#include "src/deck/deck.hpp"

#include "src/deck/timing.hpp"

namespace tuisku {

Deck parse_deck(const std::filesystem::path& file, const std::string& text, const std::vector<std::string>& overrides) {
  Deck deck{file, {}, DeckErrors(file.string())};
  Json& values = deck.values = resolve(read_document(text, overrides, deck.errors), deck_spec(), deck.errors);
  settle_time(values, deck.errors);
  apply_rules(values, deck.errors);
  deck.errors.throw_if_any();

  values.emplace("name", file.stem().string());
  values["output"].emplace("directory", values["name"].get<std::string>() + ".out");
  values["time"].emplace("average_from", values["time"]["steps"].get<std::int64_t>() / 2);
  return deck;
}

std::vector<std::string> keys_of(const Json& map) {
  std::vector<std::string> keys;
  for (const auto& entry : map.items()) keys.push_back(entry.key());
  return keys;
}

Json wall_of(const Json& deck, int wall) {
  const Json& walls = deck.at("walls");
  const std::string& name = wall_names[wall];
  return walls.value(name, walls.value(name.substr(0, 1), Json("periodic")));
}

std::vector<std::string> history_columns(const Json& deck) {
  std::vector<std::string> columns{"step",         "time",       "field_energy", "kinetic_energy",
                                   "total_energy", "iterations", "residual"};
  for (const auto& species : deck.at("species").items()) columns.push_back(species.key() + ".count");
  for (const auto& conductor : deck.at("conductors").items())
    for (const char* quantity : {".potential", ".charge"}) columns.push_back(conductor.key() + quantity);
  for (const std::string& current : current_columns(deck)) columns.push_back(current);
  for (const std::string& moment : moment_columns(deck)) columns.push_back(moment);
  return columns;
}

std::vector<std::string> moment_columns(const Json& deck) {
  std::vector<std::string> columns;
  if (!deck.at("output").value("moments", false)) return columns;
  for (const auto& species : deck.at("species").items())
    for (const char* quantity : {".temperature_", ".drift_"})
      for (const char* axis : {"x", "y", "z"}) columns.push_back(species.key() + quantity + axis);
  return columns;
}

std::vector<std::string> current_columns(const Json& deck) {
  std::vector<std::string> targets = keys_of(deck.at("conductors")), columns;
  for (int wall = 0; wall < wall_count; ++wall)
    if (wall_of(deck, wall) != "periodic") targets.push_back(wall_names[wall]);
  for (const std::string& target : targets)
    for (const auto& species : deck.at("species").items()) columns.push_back(target + ".current." + species.key());
  return columns;
}

Constants constants_of(const Json& deck) {
  return deck.at("units").get<std::string>() == "si" ? si_constants : normalized_constants;
}

SiScale si_scale_of(const Json& deck) {
  const Json& reference = deck.at("reference");
  return deck.at("units") == "si" ? SiScale{}
                                  : SiScale::normalized(reference.at("density"), reference.at("temperature"));
}

SpeciesValues::SpeciesValues(const Json& deck, const Json& species)
    : charge(constants_of(deck).elementary_charge * species.at("charge").get<double>()),
      mass(constants_of(deck).electron_mass * species.at("mass").get<double>()),
      density(species.at("density")),
      drift(species.at("drift").get<Real3>()),
      plasma_frequency_squared(density * charge * charge / (constants_of(deck).permittivity * mass)) {
  const Json& temperature = species.at("temperature");
  for (int a = 0; a < 3; ++a) {
    const double in_volts = temperature.is_array() ? temperature[a] : temperature;
    thermal_speed[a] = std::sqrt(constants_of(deck).elementary_charge * in_volts / mass);
  }
}

}  // namespace tuisku
