#include "src/deck/defaults.hpp"

#include "src/deck/read.hpp"
#include "src/deck/validity/scales.hpp"
#include "src/deck/validity/shortcuts.hpp"

namespace tuisku {
namespace {

/// What a closed box's energy, a vacuum's capacitances and a benchmark are solved to.
constexpr double tight_tolerance = 1e-8;

bool is_open_choice(const Json& species, const char* key) { return species.value(key, Json("auto")) == "auto"; }

/// Half of the run or, if the run ends once it has settled, one transit.
std::int64_t default_average_from(const Settings& deck) {
  const std::int64_t half = deck.time.steps / 2;
  return deck.time.settle_to ? std::int64_t(std::min(double(half), std::ceil(slowest_transit(deck).steps))) : half;
}

/// A run that is to settle has no use for the time that its bodies take to charge.
bool may_charge_faster(Settings deck) {
  const auto charges = [](const ConductorSettings& conductor) { return conductor.floats || conductor.coating; };
  deck.time.charging_speedup = HUGE_VAL;
  return deck.time.settle_to && std::any_of(deck.conductors.begin(), deck.conductors.end(), charges) &&
         !speedup_warning(deck);
}

/// Where surfaces absorb particles, no energy is conserved, and the particles' noise is far above the tight tolerance.
/// The potential errs by about the tolerance times its largest value.
/// That must stay a small share of every temperature.
double default_tolerance(const Settings& deck) {
  constexpr double share_of_temperature = 0.01;
  const bool is_renewed = deck.has_open_wall();
  bool absorbs = is_renewed || !deck.conductors.empty() || !deck.dielectrics.empty();
  double largest = 0, coldest = HUGE_VAL;
  const auto note = [&](const Waveform& source) {
    for (const double bound : source.bounds()) largest = std::max(largest, std::abs(bound));
  };
  for (const WallSettings& wall : deck.walls) {
    absorbs = absorbs || wall.particles == ParticleWall::absorb;
    largest = std::max(largest, std::abs(wall.potential.value_or(0)));
    if (wall.drive) note(*wall.drive);
  }
  for (const ConductorSettings& conductor : deck.conductors) {
    note(conductor.bias);
    largest = std::max(largest, std::abs(conductor.initial.value_or(0)));
  }
  for (const SpeciesSettings& species : deck.species) {
    if (species.charge == 0) continue;
    const double volts = species.thermal_energy() / std::abs(species.charge);
    largest = std::max(largest, volts);  // a floating body goes to a few times that
    coldest = std::min(coldest, volts);
  }
  if (!absorbs || !deck.has_particles() || largest == 0) return tight_tolerance;
  // A power of ten, so that a sweep's runs seldom differ in it.
  const double enough = std::pow(10, std::floor(std::log10(share_of_temperature * coldest / largest)));
  // A particle gathers the errors of all the steps that it stays for, which are few where a wall lets new ones in.
  return std::clamp(enough, tight_tolerance, is_renewed ? 1e-4 : 1e-6);
}

}  // namespace

void fill_in_species(Json& deck) {
  if (!deck.is_object() || !deck["species"].is_object()) return;
  Json& all = deck["species"];
  // Twice, since several species may start at one's places.
  for (int round = 0; round < 2; ++round) {
    for (Json& species : all) {
      if (!species.contains("same_places_as") || !species["same_places_as"].is_string()) continue;
      const auto other = all.find(species["same_places_as"].get<std::string>());
      if (other == all.end() || !other->is_object()) continue;
      for (const char* key : {"particles_per_cell", "loading"}) {
        if (is_open_choice(species, key) == is_open_choice(*other, key)) continue;
        const Json given = is_open_choice(species, key) ? other->at(key) : species.at(key);
        species[key] = (*other)[key] = given;
      }
    }
  }
  for (Json& species : all) {
    if (!species.is_object()) continue;
    if (species.value("model", Json()) != "boltzmann") species.emplace("particles_per_cell", "auto");
    species.emplace("loading", deck.contains("benchmark") ? "random" : "even");  // a benchmark keeps its work
  }
}

void fill_in_run(Json& deck) {
  deck.emplace("allow", Json::array());
  deck["time"].emplace("average_from", default_average_from(read_settings(deck)));
  const Settings given = read_settings(deck);
  deck["electric_field"] = given.electric_field;
  deck["time"].emplace("charging_speedup", may_charge_faster(given) ? Json("auto") : Json(1.0));
  Json solver{{"tolerance", given.is_benchmark ? tight_tolerance : default_tolerance(given)}};
  solver.update(deck["solver"]);  // in the schema's order
  deck["solver"] = solver;
}

}  // namespace tuisku
