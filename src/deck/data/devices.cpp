#include "src/deck/data/devices.hpp"

#include "src/deck/data/materials.hpp"
#include "src/deck/read.hpp"

namespace tuisku {
namespace {

int target_named(const Settings& settings, const std::string& name) {
  const std::vector<int> all = settings.targets();
  return *std::find_if(all.begin(), all.end(), [&](int target) { return settings.target_name(target) == name; });
}

/// Its limits on the step and the cell take the density that sets its weight for the one that it will reach.
VolumeSource::Born born_species(const Json& deck, const std::string& name, Settings& settings) {
  Json entry = deck.at("species").at(name);
  entry["ambient"] = true;
  entry.emplace("temperature", 0);
  const SpeciesSettings as_born = read_species(deck, entry);
  const int number = settings.species_named(name);
  SpeciesSettings& species = settings.species[number];
  species.is_product = species.is_sourced = true;
  for (int a = 0; a < 3; ++a) species.thermal_speed[a] = std::max(species.thermal_speed[a], as_born.thermal_speed[a]);
  if (!species.ambient) species.plasma_frequency_squared = as_born.plasma_frequency_squared;
  return {number, as_born.thermal_speed, as_born.drift};
}

}  // namespace

std::vector<std::shared_ptr<const Profile>> parse_profiles(const Json& deck, DeckErrors& errors) {
  const Json& grid = deck.at("grid");
  std::vector<std::shared_ptr<const Profile>> profiles;
  for (const auto& [name, species] : deck.at("species").items()) {
    std::shared_ptr<const Profile>& profile = profiles.emplace_back();
    try {
      if (species.contains("profile"))
        profile = std::make_shared<Profile>(species["profile"].get<std::string>(), grid.at("origin").get<Real3>(),
                                            grid.at("size").get<Real3>(), grid.at("cells").get<Int3>());
    } catch (const std::invalid_argument& error) {
      errors.add(child_key("species", name) + ".profile", error.what());
    }
  }
  return profiles;
}

void read_magnetic_field(const Json& deck, Settings& settings) {
  const Json& given = deck.at("magnetic_field");
  const Json parts = given.at(0).is_number() ? Json::array({given}) : given;
  for (const auto& entry : parts.items()) {
    const Json& part = entry.value();
    if (part.is_array()) {
      settings.magnetic_field = settings.magnetic_field + part.get<Real3>();
    } else if (const auto dipole = part.find("dipole"); dipole != part.end()) {
      settings.magnets.dipoles.push_back({dipole->at("center").get<Real3>(), dipole->at("moment").get<Real3>()});
    } else if (const auto coil = part.find("coil"); coil != part.end()) {
      settings.magnets.coils.push_back(
          {coil->at("center").get<Real3>(), coil->at("axis").get<Real3>(), coil->at("radius"), coil->at("current")});
    } else {
      settings.magnets.files.push_back({"magnetic_field." + entry.key() + ".file", part.at("file"), part.at("record")});
    }
  }
}

std::vector<DielectricSettings> read_dielectrics(const Json& deck) {
  std::vector<DielectricSettings> all;
  const Json entries = deck.value("dielectrics", Json::object());
  for (const auto& [name, entry] : entries.items())
    all.push_back({name, read_shape(entry), entry.at("permittivity"), entry.at("conductivity")});
  return all;
}

void read_sources(const Json& deck, Settings& settings) {
  const Json entries = deck.value("sources", Json::array());
  for (const auto& item : entries.items()) {
    const Json& entry = item.value();
    const std::string key = "sources." + item.key();
    if (entry.contains("from")) {
      const SurfaceSource& source = settings.surface_sources.emplace_back(
          SurfaceSource{key, settings.species_named(entry.at("species")), target_named(settings, entry["from"]),
                        read_waveform(entry.at("current")), entry.at("temperature"), entry.at("energy")});
      mark_emitted(source.species, source.temperature, settings);
      settings.species[source.species].is_sourced = true;
      continue;
    }
    VolumeSource source{key, {}, read_shape(entry.at("within")), read_waveform(entry.at("rate"))};
    for (const std::string& name : names_in(entry.at("species")))
      if (!is_boltzmann(deck.at("species").at(name))) source.born.push_back(born_species(deck, name, settings));
    settings.volume_sources.push_back(std::move(source));
  }
}

}  // namespace tuisku
