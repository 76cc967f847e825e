#include "src/deck/validity/shortcuts.hpp"

#include <fmt/format.h>

#include "src/deck/validity/collision_range.hpp"
#include "src/deck/validity/scales.hpp"
#include "src/deck/validity/wires.hpp"

namespace tuisku {
namespace {

double thermal_speed(const SpeciesSettings& species) { return std::sqrt(species.thermal_energy() / species.mass); }

/// The hot species that a flow of this one passes through, if there is any.
const SpeciesSettings* counterpart(const Settings& deck, const SpeciesSettings& species) {
  const SpeciesSettings* fastest = nullptr;
  for (const SpeciesSettings& other : deck.species)
    if (other.is_loaded() && other.charge * species.charge < 0 && other.mass_ratio < species.mass_ratio &&
        (fastest == nullptr || thermal_speed(other) > thermal_speed(*fastest)))
      fastest = &other;
  return fastest;
}

/// The drift that a speed-up may add, over the other species' thermal speed. A faster one drives ion-acoustic waves,
/// which colder ions damp less.
double most_added_drift(const SpeciesSettings& species, const SpeciesSettings& other) {
  const double warmth = other.thermal_energy() > 0 ? species.thermal_energy() / other.thermal_energy() : 1;
  return std::clamp(std::sqrt(warmth / 2), 0.15, 0.5);
}

/// A speed-up divides the charge that a species carries out of the box. Only an open wall makes up for that.
std::optional<Warning> mixed_speedup_warning(const Settings& deck) {
  const auto test = [&](int first, int second, const char* why) -> std::optional<Warning> {
    const SpeciesSettings &a = deck.species[first], &b = deck.species[second];
    if (a.speedup == b.speedup) return std::nullopt;
    return Warning{"speedup", a.speedup, b.speedup,
                   fmt::format("'{}' and '{}' have different speed-ups, {}; leave out speedup", a.name, b.name, why)};
  };
  for (const CoulombCollisions& pair : deck.coulomb)
    if (auto warning = test(pair.species[0], pair.species[1], "which makes their Coulomb collisions wrong"))
      return warning;
  for (const GasCollisions& rule : deck.gas_collisions)
    for (const int product :
         {rule.electrons, rule.ions.value_or(rule.species), rule.negative_ions.value_or(rule.species)})
      if (auto warning = test(rule.species, product, "so ionization or attachment would make charge from nothing"))
        return warning;
  const auto absorbs = [](const WallSettings& wall) { return wall.particles == ParticleWall::absorb; };
  const auto is_open_and_fixed = [](const WallSettings& wall) {
    return wall.particles == ParticleWall::open && wall.potential;
  };
  if ((deck.conductors.empty() && deck.dielectrics.empty() &&
       std::none_of(deck.walls.begin(), deck.walls.end(), absorbs)) ||
      std::any_of(deck.walls.begin(), deck.walls.end(), is_open_and_fixed))
    return std::nullopt;
  for (int a = 0; a < int(deck.species.size()); ++a)
    for (int b = 0; b < a; ++b)
      if (auto warning = test(a, b, "and no open wall with a potential renews what the surfaces take");
          warning && deck.species[a].density * deck.species[b].density > 0)
        return warning;
  return std::nullopt;
}

std::optional<Warning> boltzmann_warning(const Settings& deck, const SpeciesSettings& species) {
  constexpr double most_drift = 0.3, most_debye_lengths = 200;
  const auto warn = [&](double value, double limit, const std::string& what) {
    return Warning{"boltzmann", value, limit,
                   fmt::format("'{}' follow Boltzmann's relation, {}; use 'model: kinetic'", species.name, what)};
  };
  if (const double field = norm(deck.electric_field); field > 0 && !deck.is_field_motional())
    return warn(field, 0, "so the uniform electric_field does not act on them");
  if (const double drift = norm(species.drift) / thermal_speed(species); drift > most_drift)
    return warn(drift, most_drift, fmt::format("which leaves out their drift of {:.3g} thermal speeds", drift));
  const Scales scales(deck);
  if (const double cell = scales.longest_edge / scales.debye_length;
      cell > most_debye_lengths && !deck.conductors.empty())
    return Warning{
        "boltzmann", cell, most_debye_lengths,
        fmt::format("a cell is {:.3g} Debye lengths long, and above {} ion currents are too small; use more cells",
                    cell, most_debye_lengths)};
  const double size = scales.diagonal / 16;  // of a conductor that suits the box
  if (const double radius = gyroradius(deck, species, thermal_speed(species));
      radius < size && !deck.conductors.empty())
    return warn(radius, size,
                fmt::format("which leaves out their gyroradius of {:.3g}, so currents are too large", radius));
  for (int w = 0; w < wall_count; ++w) {
    const WallSettings& wall = deck.walls[w];
    if (wall.particles == ParticleWall::open && wall.potential.value_or(0) != 0)
      return Warning{"boltzmann", *wall.potential, 0,
                     fmt::format("'{}' have their density at the potential 0, and the open wall {} is at {:g}; count "
                                 "potentials from the plasma's",
                                 species.name, wall_names[w], *wall.potential)};
    if (wall.particles != ParticleWall::absorb || !wall.potential) continue;
    for (const double potential : wall.drive ? wall.drive->bounds() : std::array{*wall.potential, *wall.potential})
      if (auto warning = attraction_warning(deck, wall_names[w], potential)) return warning;
  }
  for (const ConductorSettings& conductor : deck.conductors) {
    if (conductor.relative_to || conductor.impedance || conductor.coating) continue;  // only the run can tell
    for (const double potential : conductor.bias.bounds())
      if (auto warning = attraction_warning(deck, conductor.name, potential)) return warning;
  }
  return std::nullopt;
}

}  // namespace

double automatic_speedup(const Settings& deck, const SpeciesSettings& species) {
  if (!species.is_loaded()) return 1;
  const auto speed = [&](const SpeciesSettings& s) { return std::hypot(sound_speed(deck, s), norm(s.drift)); };
  double fastest = 0;
  for (const SpeciesSettings& other : deck.species)
    if (other.has_particles()) fastest = std::max(fastest, other.ambient ? speed(other) : thermal_speed(other));
  // Ions gain speed in a sheath, and are accurate there only if they start at under a cell a step.
  const double safe = deck.time.dt > 0 ? 0.75 * Scales(deck).shortest_edge / deck.time.dt : 0;
  const double aim = std::clamp(safe, fastest / 2, fastest);
  double speedup = speed(species) > 0 ? aim / speed(species) : 1;
  if (const SpeciesSettings* other = counterpart(deck, species); other != nullptr && species.drift != Real3{})
    speedup = std::min(speedup, 1 + most_added_drift(species, *other) * thermal_speed(*other) / norm(species.drift));
  return std::max(1.0, three_digits_under(speedup));
}

std::optional<Warning> speedup_warning(const Settings& deck) {
  if (!deck.is_sped_up()) return std::nullopt;
  const auto unsteady = [](const std::string& what) {
    return Warning{"speedup", 1, 0,
                   what + ", and a speed-up is right only in a steady state; leave out speedup and charging_speedup"};
  };
  if (auto warning = mixed_speedup_warning(deck)) return warning;
  if (deck.time.charging_speedup > 1 &&
      std::any_of(deck.conductors.begin(), deck.conductors.end(),
                  [](const ConductorSettings& c) { return c.floats; }) &&
      std::none_of(deck.walls.begin(), deck.walls.end(), [](const WallSettings& wall) { return wall.potential; }))
    return Warning{"speedup", deck.time.charging_speedup, 1,
                   "faster charging adds charge to the box, and no wall has a potential to balance it; leave out "
                   "charging_speedup"};
  const double start = double(deck.time.average_from) * deck.time.dt, end = double(deck.time.steps) * deck.time.dt;
  for (const int target : deck.targets()) {
    const ConductorSettings* conductor = deck.conductor_of(target);
    const Waveform* source = conductor != nullptr ? &conductor->bias : deck.metered_source(target);
    if (source != nullptr && source->changes_between(start / 2, end))  // an early ramp only eases the start
      return unsteady(fmt::format("the potential of '{}' changes with time", deck.target_name(target)));
  }
  for (const SurfaceSource& source : deck.surface_sources)
    if (source.current.changes_between(start / 2, end)) return unsteady(source.key + " changes with time");
  for (const VolumeSource& source : deck.volume_sources)
    if (source.rate.changes_between(start / 2, end)) return unsteady(source.key + " changes with time");
  for (const SpeciesSettings& species : deck.species) {
    if (species.perturbation) return unsteady(fmt::format("'{}' start with a wave", species.name));
    const SpeciesSettings* other = counterpart(deck, species);
    if (other == nullptr || species.speedup == 1 || !species.is_loaded()) continue;
    const double drift = norm((1 - 1 / species.speedup) * species.drift - (1 - 1 / other->speedup) * other->drift);
    if (const double most = most_added_drift(species, *other); drift > most * thermal_speed(*other))
      return Warning{"speedup", drift / thermal_speed(*other), most,
                     fmt::format("the speed-up drives '{}' through '{}' at {:.3g} times their thermal speed, and above "
                                 "{:.2g} that makes waves; use 'speedup: auto'",
                                 species.name, other->name, drift / thermal_speed(*other), most)};
  }
  return std::nullopt;
}

// A conductor lacks about a third of this share of its current.
std::optional<Warning> shadow_warning(const Settings& deck, const std::vector<double>& areas) {
  constexpr double most = 0.25;  // of the others' area over the open walls'
  double all = 0, least = HUGE_VAL, open = 0;
  for (const double area : areas) {
    all += area;
    if (area > 0) least = std::min(least, area / double(product(deck.array)));
  }
  for (int wall = 0; wall < wall_count; ++wall)
    if (deck.walls[wall].particles == ParticleWall::open)
      open += deck.grid.size[next_axis(wall / 2)] * deck.grid.size[previous_axis(wall / 2)];
  if (!deck.has_boltzmann() || open == 0 || all - least <= most * open) return std::nullopt;
  return Warning{
      "boltzmann", (all - least) / open, most,
      fmt::format("a conductor has others of {:.2g} times the open walls' area around it, and above {} Boltzmann's "
                  "relation misses their shadows; use 'model: kinetic', or a larger box",
                  (all - least) / open, most)};
}

std::optional<Warning> attraction_warning(const Settings& deck, const std::string& surface, double potential) {
  constexpr double most = 0.05;  // in kT
  for (const SpeciesSettings& species : deck.species) {
    if (!species.boltzmann || species.density == 0) continue;
    if (const double fall = -species.charge * potential / species.thermal_energy(); fall > most)
      return Warning{
          "boltzmann", fall, most,
          fmt::format("'{}' attracts '{}' with {:.3g} kT, and Boltzmann's relation holds only where they are "
                      "repelled; use 'model: kinetic'",
                      surface, species.name, fall)};
  }
  return std::nullopt;
}

void warn_of_shortcuts(const Settings& deck, Warnings& warnings) {
  const auto add = [&](const std::optional<Warning>& warning) {
    if (warning) add_once(warnings, *warning);
  };
  add(speedup_warning(deck));
  for (const SpeciesSettings& species : deck.species)
    if (species.boltzmann && species.density > 0) add(boltzmann_warning(deck, species));
  for (const ConductorSettings& conductor : deck.conductors) add(wire_warning(deck, conductor));
}

}  // namespace tuisku
