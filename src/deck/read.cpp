#include "src/deck/read.hpp"

#include <map>

#include "src/deck/data/collisions.hpp"
#include "src/deck/data/devices.hpp"
#include "src/deck/data/materials.hpp"
#include "src/deck/validity/device_range.hpp"
#include "src/deck/validity/scales.hpp"
#include "src/deck/validity/wires.hpp"

namespace tuisku {
namespace {

/// Nothing if the key is absent, or is the word `auto`.
template <class T>
std::optional<T> if_given(const Json& section, const char* key) {
  if (!section.contains(key) || section[key] == "auto") return std::nullopt;
  return section[key].get<T>();
}

Real3 triple_at(const Json& section, const char* key) { return section.at(key).get<Real3>(); }

std::map<std::string, int> numbers_by_name(const Json& map) {
  std::map<std::string, int> numbers;
  for (const auto& entry : map.items()) numbers.emplace(entry.key(), int(numbers.size()));
  return numbers;
}

std::vector<ConductorSettings> read_conductors(const Json& conductors) {
  const std::map<std::string, int> numbers = numbers_by_name(conductors);
  std::vector<ConductorSettings> all;
  for (const auto& [name, entry] : conductors.items()) {
    const Json &potential = entry.at("potential"), &source = source_of(potential);
    ConductorSettings conductor{name, read_shape(entry), is_floating(potential), entry.at("fill_inside")};
    if (potential.contains("relative_to"))
      conductor.relative_to = numbers.at(potential["relative_to"].get<std::string>());
    conductor.bias = read_waveform(conductor.floats ? Json(0) : source);
    conductor.metered = !conductor.floats && (potential.contains("source") || !is_plain_waveform(source));
    if (potential.contains("source")) {
      const Impedance series{1 / potential.value("capacitance", HUGE_VAL), potential.value("resistance", 0.0)};
      if (series.elastance > 0 || series.resistance > 0) conductor.impedance = series;
    }
    if (potential.contains("initial")) conductor.initial = potential["initial"].get<double>();
    if (const auto coating = entry.find("coating"); coating != entry.end())
      conductor.coating = {coating->at("thickness"), coating->at("permittivity"), coating->at("conductivity")};
    all.push_back(std::move(conductor));
  }
  return all;
}

std::vector<SpeciesSettings> read_all_species(const Json& deck, const DeckData& data) {
  const std::map<std::string, int> numbers = numbers_by_name(deck.at("species"));
  std::vector<SpeciesSettings> all;
  for (const auto& [name, entry] : deck.at("species").items()) {
    SpeciesSettings& species = all.emplace_back(read_species(deck, entry));
    species.name = name;
    if (!data.profiles.empty()) species.profile = data.profiles[all.size() - 1];
    if (species.profile) species.plasma_frequency_squared *= species.profile->peak();
    if (shares_places(deck, entry)) species.same_places_as = numbers.at(entry["same_places_as"].get<std::string>());
  }
  return all;
}

/// The most energy that the deck shows a particle to gain on its way to a conductor.
double deepest_fall(const Settings& deck, const SpeciesSettings& species, int conductor) {
  double fall = species.charge * deck.plasma_potential().value_or(0);
  if (const auto* wire = std::get_if<shapes::Wire>(&deck.conductors[conductor].shape))
    fall += std::abs(species.charge * dot(deck.electric_field, wire->to - wire->from));
  std::optional<int> link = conductor;
  for (std::size_t n = 0; link && n < deck.conductors.size(); ++n, link = deck.conductors[*link].relative_to) {
    const auto [low, high] = deck.conductors[*link].bias.bounds();
    fall -= species.charge * (species.charge > 0 ? low : high);
  }
  return std::max(fall, 0.0);
}

// A far wall lets a body draw particles from many times their own energy, and a thin wire holds them in orbit. A
// source's particles may have no energy but that of their fall. The step must follow those.
void set_sound_speeds(Settings& deck) {
  const bool follows_falls = deck.has_far_walls() || thinnest_wire(deck) < HUGE_VAL;
  for (SpeciesSettings& species : deck.species) {
    if (!species.ambient && !species.is_sourced) continue;
    if (species.speedup > 1 || deck.has_boltzmann()) species.sound_speed = sound_speed(deck, species);
    for (int c = 0; c < int(deck.conductors.size()) && follows_falls; ++c)
      species.sound_speed =
          std::max(species.sound_speed, std::sqrt(deepest_fall(deck, species, c) / 10 / species.mass));
    if (species.is_sourced)
      species.sound_speed = std::max(
          species.sound_speed, std::sqrt(std::abs(species.charge) * span_of_potentials(deck) / 10 / species.mass));
  }
  for (const SurfaceSource& source : deck.surface_sources) {
    SpeciesSettings& species = deck.species[source.species];
    species.sound_speed =
        std::max(species.sound_speed, std::sqrt(2 * deck.constants().elementary_charge * source.energy / species.mass));
  }
}

/// By default the conductors and dielectrics or, if there are none, the walls that only absorb.
std::vector<std::string> read_settle_on(const Json& deck, const Settings& settings) {
  std::vector<std::string> targets = deck.at("time").value("settle_on", names_of_bodies(deck));
  for (int wall = 0, given = int(targets.size()); wall < wall_count && given == 0; ++wall)
    if (settings.walls[wall].particles == ParticleWall::absorb) targets.push_back(wall_names[wall]);
  return targets;
}

std::vector<int> read_targets(const Json& output, const char* key, const Settings& settings) {
  const auto names = output.value(key, std::vector<std::string>());
  std::vector<int> targets;
  for (const int target : settings.targets())
    if (std::count(names.begin(), names.end(), settings.target_name(target)) > 0) targets.push_back(target);
  return targets;
}

CheckSettings read_check(const Json& check) {
  static const std::map<std::string, Measure> measures{{"growth_rate", Measure::growth_rate},
                                                       {"peak_growth_rate", Measure::peak_growth_rate},
                                                       {"frequency", Measure::frequency},
                                                       {"mean", Measure::mean},
                                                       {"drift", Measure::drift}};
  return {check.at("name"),
          check.at("of"),
          check.at("source"),
          measures.at(check.at("measure").get<std::string>()),
          if_given<double>(check, "from"),
          if_given<double>(check, "to"),
          check.at("expected"),
          check.at("tolerance"),
          check.contains("minus") ? check["minus"].get<std::string>() : std::optional<std::string>()};
}

}  // namespace

std::vector<std::string> keys_of(const Json& map) {
  std::vector<std::string> keys;
  for (const auto& entry : map.items()) keys.push_back(entry.key());
  return keys;
}

ShapeSettings read_shape(const Json& body) {
  if (const auto s = body.find("sphere"); s != body.end())
    return shapes::Sphere{triple_at(*s, "center"), s->at("radius")};
  if (const auto s = body.find("box"); s != body.end()) return shapes::Box{triple_at(*s, "low"), triple_at(*s, "high")};
  if (const auto s = body.find("cylinder"); s != body.end())
    return shapes::Cylinder{triple_at(*s, "from"), triple_at(*s, "to"), s->at("radius")};
  if (const auto s = body.find("wire"); s != body.end())
    return shapes::Wire{triple_at(*s, "from"), triple_at(*s, "to"), s->at("radius")};
  if (const auto s = body.find("disc"); s != body.end())
    return shapes::Disc{triple_at(*s, "center"), triple_at(*s, "normal"), s->at("radius")};
  const Json& stl = body.at("stl");
  return shapes::Stl{stl.at("file"), stl.at("scale"), triple_at(stl, "offset")};
}

std::vector<std::string> names_in(const Json& one_or_more) {
  return one_or_more.is_array() ? one_or_more.get<std::vector<std::string>>()
                                : std::vector{one_or_more.get<std::string>()};
}

Json wall_of(const Json& deck, int wall) {
  const Json& walls = deck.at("walls");
  const std::string& name = wall_names[wall];
  return walls.value(name, walls.value(name.substr(0, 1), Json("periodic")));
}

WallSettings read_wall(const Json& deck, int wall) {
  const Json entry = wall_of(deck, wall);
  if (entry == "periodic") return {};
  const Json& particles = entry.at("particles");
  WallSettings settings{particles == "open" ? ParticleWall::open
                                            : (particles == "reflect" ? ParticleWall::reflect : ParticleWall::absorb)};
  if (const auto potential = entry.find("potential"); potential != entry.end()) {
    settings.potential = potential->is_number() ? potential->get<double>() : 0;
    settings.is_far = *potential == "far";
    if (potential->is_structured()) settings.drive = read_waveform(*potential);
  }
  return settings;
}

const Json& source_of(const Json& potential) {
  for (const char* key : {"bias", "source"})
    if (potential.contains(key)) return potential[key];
  return potential;
}

bool is_floating(const Json& potential) { return potential == "floating" || potential.contains("floating"); }

std::vector<std::string> names_of_bodies(const Json& deck) {
  std::vector<std::string> names = keys_of(deck.at("conductors"));
  for (const std::string& name : keys_of(deck.value("dielectrics", Json::object()))) names.push_back(name);
  return names;
}

bool is_boltzmann(const Json& species) { return species.value("model", "") == "boltzmann"; }

bool shares_places(const Json& deck, const Json& species) {
  if (!species.contains("same_places_as") || is_boltzmann(species)) return false;
  const auto other = deck.at("species").find(species["same_places_as"].get<std::string>());
  return other == deck.at("species").end() || !is_boltzmann(*other);
}

SpeciesSettings read_species(const Json& deck, const Json& species) {
  const Constants constants = deck.at("units").get<std::string>() == "si" ? si_constants : normalized_constants;
  SpeciesSettings s{};
  s.charge_number = species.at("charge");
  s.mass_ratio = species.at("mass");
  s.charge = constants.elementary_charge * s.charge_number;
  s.boltzmann = is_boltzmann(species);
  s.speedup = if_given<double>(species, "speedup").value_or(1);
  s.mass = constants.electron_mass * s.mass_ratio / (s.speedup * s.speedup);
  s.ambient = species.value("ambient", true);
  s.nominal_density = species.at("density");
  s.density = s.ambient ? s.nominal_density : 0;
  s.plasma_frequency_squared = s.boltzmann ? 0 : s.density * s.charge * s.charge / (constants.permittivity * s.mass);
  const Json temperature = s.ambient ? species.at("temperature") : Json(0);
  for (int a = 0; a < 3; ++a) {
    const double in_volts = temperature.is_array() ? temperature[a] : temperature;
    s.thermal_speed[a] = std::sqrt(constants.elementary_charge * in_volts / s.mass);
  }
  s.kappa = Kappa::of(s.ambient ? species.value("kappa", 0.0) : 0);
  s.drift = (s.ambient ? s.speedup : 0) * triple_at(species, "drift");
  s.particles_per_cell = s.boltzmann ? 0 : if_given<int>(species, "particles_per_cell").value_or(1);
  const std::string loading = species.value("loading", "even");
  s.loading = loading == "even" ? Loading::even : (loading == "quiet" ? Loading::quiet : Loading::random);
  s.fill = species.at("fill");
  if (const auto wave = species.find("perturbation"); wave != species.end())
    s.perturbation = Perturbation{wave->at("amplitude"), wave->at("mode").get<Int3>()};
  return s;
}

Settings read_settings(const Json& deck, const DeckData& data) {
  const Json &reference = deck.at("reference"), &grid = deck.at("grid"), &time = deck.at("time"),
             &growth = deck.at("growth"), &solver = deck.at("solver"), &output = deck.at("output"),
             &parallel = deck.at("parallel");
  Settings s{};
  s.name = deck.value("name", "");
  s.is_benchmark = deck.contains("benchmark");
  for (const Json& name : deck.value("allow", Json::array())) s.allowed.push_back(name);
  s.si_units = deck.at("units") == "si";
  if (!s.si_units) s.in_si = SiScale::normalized(reference.at("density"), reference.at("temperature"));
  s.seed = deck.at("seed");
  s.scheme = deck.at("scheme") == "implicit" ? SchemeKind::implicit_midpoint : SchemeKind::explicit_leapfrog;
  read_magnetic_field(deck, s);
  s.applied_field = data.applied_field;
  s.thinning = deck.value("thinning", Json()) == "never" ? HUGE_VAL : if_given<double>(deck, "thinning");
  s.neutralizing_background = deck.at("background") == "neutralizing";
  s.array = deck.at("array").get<Int3>();

  for (int wall = 0; wall < wall_count; ++wall) s.walls[wall] = read_wall(deck, wall);
  s.species = read_all_species(deck, data);
  s.electric_field = if_given<Real3>(deck, "electric_field").value_or(s.motional_field());
  s.conductors = read_conductors(deck.at("conductors"));
  s.dielectrics = read_dielectrics(deck);
  read_materials(deck, s);
  read_sources(deck, s);
  set_sound_speeds(s);
  read_collisions(deck, data.gas_tables, s);
  for (const Json& check : deck.at("checks")) s.checks.push_back(read_check(check));

  s.grid.cells = grid.at("cells").get<Int3>();
  s.grid.size = triple_at(grid, "size");
  s.grid.origin = triple_at(grid, "origin");

  s.time.dt = if_given<double>(time, "dt").value_or(0);
  s.time.steps = time.value("steps", std::int64_t{0});
  s.time.average_from = time.value("average_from", std::int64_t{0});
  s.time.charging_speedup =
      if_given<double>(time, "charging_speedup").value_or(time.contains("charging_speedup") ? HUGE_VAL : 1);
  s.time.settle_to = if_given<double>(time, "settle_to");
  s.time.settle_on = read_settle_on(deck, s);

  s.growth.factor = growth.at("factor");
  s.growth.repeats_conductors = growth.at("conductors") == "repeat";

  s.solver.tolerance = solver.value("tolerance", 0.0);
  s.solver.max_iterations = solver.at("max_iterations");
  s.solver.gauss_every = solver.at("gauss_every");
  s.solver.symv_precision = precision_named(solver.at("symv_precision"));
  s.solver.reproducible = solver.at("reproducible");
  s.solver.fits_charge = solver.at("surface_fit") == "auto" ? s.species.empty() : solver.at("surface_fit") == "charge";

  s.output.directory = output.value("directory", "");
  s.output.history_every = output.at("history_every");
  s.output.fields_every = output.at("fields_every");
  s.output.particles_every = output.at("particles_every");
  s.output.particle_stride = output.at("particle_stride");
  s.output.checkpoint_every = output.at("checkpoint_every");
  s.output.checkpoint_files = if_given<int>(output, "checkpoint_files");
  s.output.checkpoint_seconds = if_given<double>(output, "checkpoint_seconds");
  s.output.collective = output.at("collective");
  s.output.moments = output.value("moments", false);
  s.output.impacts = read_targets(output, "impacts", s);
  for (const int target : read_targets(output, "forces", s)) s.output.forces.push_back(target - wall_count);
  s.output.phases = output.value("phases", 0);
  if (const auto box = output.find("distributions_within"); box != output.end())
    s.output.distributions_within = {triple_at(*box, "low"), triple_at(*box, "high")};

  s.parallel.ranks = if_given<Int3>(parallel, "ranks");
  s.parallel.balance_every = parallel.value("balance_every", std::int64_t{0});
  s.parallel.weighted_shares = parallel.at("shares") == "weighted";
  s.parallel.gpu_aware_mpi = if_given<bool>(parallel, "gpu_aware_mpi");
  return s;
}

}  // namespace tuisku
