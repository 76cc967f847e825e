#include "src/deck/data/materials.hpp"

#include "src/deck/read.hpp"

namespace tuisku {
namespace {

/// Energies are in keV, and the photocurrent is in A/m².
struct BuiltIn {
  double peak, peak_at;
  ElectronRange range;
  double atomic_number;
  double ion_yield, ion_peak_at;
  double photocurrent;
};

/// The values of the material lists of NASCAP and SPIS, in the order of `built_in_materials`.
constexpr BuiltIn built_in[]{
    {0.97, 0.3, {154, 0.8, 220, 1.76}, 13, 0.244, 230, 40e-6},
    {1.3, 0.8, {88.79, 0.92, 53.48, 1.73}, 79, 0.413, 135, 29e-6},
    {2.1, 0.15, {71.48, 0.6, 312.1, 1.77}, 5, 0.455, 140, 20e-6},
    {2.5, 0.3, {50, 0.6, 100, 1.6}, 22, 0.49, 123, 32e-6},
};
constexpr double built_in_volts = 2, built_in_energy_share = 0.667, proton_mass_ratio = 1836.15;

const BuiltIn& built_in_named(const std::string& name) {
  return built_in[std::find(built_in_materials.begin(), built_in_materials.end(), name) - built_in_materials.begin()];
}

bool are_electrons(const SpeciesSettings& species) {
  return species.charge_number == -1 && std::abs(species.mass_ratio - 1) < 0.01;
}

class MaterialReader {
 public:
  explicit MaterialReader(const Settings& settings) : settings_(settings), to_kev_(settings.in_si.potential / 1000) {}

  [[nodiscard]] MaterialSettings of_deck(const std::string& name, const Json& entry) const {
    MaterialSettings material{name};
    if (const auto photo = entry.find("photo"); photo != entry.end())
      material.photo = {settings_.species_named(photo->at("species")), photo->at("current"), photo->at("temperature")};
    for (const char* kind : {"secondary", "backscatter"})
      for (const Json& rule : entry.value(kind, Json::array())) material.secondaries.push_back(read_rule(rule));
    return material;
  }

  [[nodiscard]] MaterialSettings of_list(const std::string& name) const {
    const BuiltIn& values = built_in_named(name);
    const SiScale& si = settings_.in_si;
    const int emitted = emitted_electrons(settings_.species).value();
    const double temperature = built_in_volts / si.potential;
    MaterialSettings material{
        name,
        PhotoSettings{emitted, values.photocurrent * si.length * si.length * si.time / si.charge, temperature},
        {},
        true};
    for (int from = 0; from < int(settings_.species.size()); ++from) {
      const SpeciesSettings& primary = settings_.species[from];
      if (primary.boltzmann || !(are_electrons(primary) || primary.charge > 0)) continue;
      material.secondaries.push_back({from, emitted, secondaries(values, primary), {}, {}, temperature, 0});
      if (are_electrons(primary))
        material.secondaries.push_back(
            {from, from, backscatter(values.atomic_number), {}, {}, 0, built_in_energy_share});
    }
    return material;
  }

 private:
  [[nodiscard]] Yield from_electrons(double peak, double at_kev, const ElectronRange& range) const {
    Yield yield = Yield::with_peak(peak, at_kev, range);
    yield.to_kev = to_kev_;
    return yield;
  }
  [[nodiscard]] Yield backscatter(double atomic_number) const {
    return {Yield::Kind::backscatter, to_kev_, 1, atomic_number};
  }
  /// A heavier ion has the yield of a proton of its speed.
  [[nodiscard]] Yield secondaries(const BuiltIn& values, const SpeciesSettings& primary) const {
    if (primary.charge < 0) return from_electrons(values.peak, values.peak_at, values.range);
    return from_ions(std::min(1.0, proton_mass_ratio / primary.mass_ratio), values);
  }
  [[nodiscard]] Yield from_ions(double energy_share, const BuiltIn& values) const {
    return {Yield::Kind::ions,
            to_kev_ * energy_share,
            values.ion_yield,
            values.ion_peak_at,
            {},
            Yield::with_peak(values.peak, values.peak_at, values.range).scale};
  }

  [[nodiscard]] SecondarySettings read_rule(const Json& entry) const {
    SecondarySettings rule{settings_.species_named(entry.at("from")),
                           settings_.species_named(entry.at("species")),
                           {},
                           {},
                           entry.value("by_angle", Rows()),
                           entry.value("temperature", 0.0),
                           entry.value("energy_share", 0.0)};
    const Json& yield = entry.at("yield");
    if (yield.is_string()) {
      const BuiltIn& values = built_in_named(yield);
      rule.yield =
          rule.energy_share > 0 ? backscatter(values.atomic_number) : secondaries(values, settings_.species[rule.from]);
    } else if (!yield.is_object()) {
      rule.by_energy = read_waveform(yield).tables[0].rows;
    } else if (yield.contains("atomic_number")) {
      rule.yield = backscatter(yield["atomic_number"]);
    } else if (yield.contains("peak")) {
      const Json& range = yield.at("range");
      rule.yield = from_electrons(yield["peak"], to_kev_ * yield.at("at").get<double>(),
                                  {range[0], range[1], range[2], range[3]});
    } else {
      BuiltIn values = built_in_named("aluminium");
      values.ion_yield = yield.at("at_1_kev");
      values.ion_peak_at = to_kev_ * yield.at("peak_at").get<double>();
      rule.yield = from_ions(1, values);
    }
    if (!rule.by_angle.empty()) rule.yield.per_kev = 0;
    return rule;
  }

  const Settings& settings_;
  double to_kev_;
};

}  // namespace

void mark_emitted(int number, double temperature, Settings& settings) {
  SpeciesSettings& species = settings.species[number];
  const double speed = std::sqrt(settings.constants().elementary_charge * temperature / species.mass);
  species.is_emitted = true;
  species.emitted_speed = std::max(species.emitted_speed, speed);
  for (double& own : species.thermal_speed) own = species.ambient ? own : std::max(own, speed);
}

std::optional<int> emitted_electrons(const std::vector<SpeciesSettings>& species) {
  for (const bool ambient : {false, true})
    for (int s = 0; s < int(species.size()); ++s)
      if (are_electrons(species[s]) && species[s].ambient == ambient && !species[s].boltzmann &&
          species[s].nominal_density > 0)
        return s;
  return std::nullopt;
}

void read_materials(const Json& deck, Settings& settings) {
  const MaterialReader reader(settings);
  const Json own = deck.value("materials", Json::object());
  std::map<std::string, int> numbers;
  const auto material_of = [&](const Json& surface) -> std::optional<int> {
    if (!surface.contains("material")) return std::nullopt;
    const std::string name = surface["material"];
    const auto [found, is_new] = numbers.emplace(name, int(numbers.size()));
    if (is_new)
      settings.materials.push_back(own.contains(name) ? reader.of_deck(name, own[name]) : reader.of_list(name));
    return found->second;
  };
  for (int wall = 0; wall < wall_count; ++wall) settings.walls[wall].material = material_of(wall_of(deck, wall));
  auto conductor = settings.conductors.begin();
  for (const Json& entry : deck.at("conductors")) (conductor++)->material = material_of(entry);
  for (DielectricSettings& dielectric : settings.dielectrics)
    dielectric.material = material_of(deck.at("dielectrics").at(dielectric.name));
  for (const MaterialSettings& material : settings.materials) {
    if (material.photo) mark_emitted(material.photo->species, material.photo->temperature, settings);
    for (const SecondarySettings& rule : material.secondaries) mark_emitted(rule.species, rule.temperature, settings);
  }
  if (const auto sun = deck.find("sunlight"); sun != deck.end()) {
    const auto direction = sun->at("direction").get<Real3>();
    const double length = std::hypot(direction[0], direction[1], direction[2]);
    settings.sunlight = {direction / Real3{length, length, length}, sun->at("intensity")};
  }
}

}  // namespace tuisku
