#include "src/deck/validity/wires.hpp"

#include <fmt/format.h>

#include "src/deck/validity/collision_range.hpp"
#include "src/deck/validity/scales.hpp"

namespace tuisku {
namespace {

double thin_radius(const Settings& deck, const ConductorSettings& conductor) {
  const auto* wire = std::get_if<shapes::Wire>(&conductor.shape);
  return wire != nullptr && is_thin(wire->radius, Scales(deck).longest_edge) ? wire->radius : HUGE_VAL;
}

/// The rule for bound particles takes up to a tenth of the current if a thin wire ends inside the box, or beside a
/// kappa distribution.
bool is_rule_rough(const Settings& deck) {
  const auto has_tail = [](const SpeciesSettings& species) { return !species.kappa.is_maxwellian(); };
  if (std::any_of(deck.species.begin(), deck.species.end(), has_tail)) return true;
  const auto is_inside = [&](const Real3& x) {
    const Real3 share = (x - deck.grid.origin) / deck.grid.size;
    return std::all_of(share.begin(), share.end(), [](double own) { return own > 0 && own < 1; });
  };
  return std::any_of(deck.conductors.begin(), deck.conductors.end(), [&](const ConductorSettings& conductor) {
    const auto* wire = std::get_if<shapes::Wire>(&conductor.shape);
    return thin_radius(deck, conductor) < HUGE_VAL && (is_inside(wire->from) || is_inside(wire->to));
  });
}

double speed_of(const Settings& deck, const SpeciesSettings& species) {
  return std::hypot(sound_speed(deck, species), norm(species.drift));
}

/// What trapping adds to a wire's orbital-motion current, over that current. The factors are fits to the runs in
/// docs/validation.md.
struct Trapping {
  Trapping(const Settings& deck, int species, double radius) {
    const Scales scales(deck);
    const double well = std::min(scales.debye_length, scales.diagonal / 16);
    // Γ is over the energy of the fastest particles, and so is more for colder ones.
    double coldness = 1;
    for (const SpeciesSettings& other : deck.species)
      if (other.is_loaded()) coldness = std::max(coldness, other.thermal_energy() / deck.species[species].energy());
    by_noise = 0.5 * scales.noise * std::pow(coldness, 1.5) * well / radius;
    by_collisions =
        6 * collision_frequency(deck, species) * well / speed_of(deck, deck.species[species]) * well / radius;
  }

  double by_noise, by_collisions;
};

}  // namespace

double thinnest_wire(const Settings& deck) {
  double least = HUGE_VAL;
  for (const ConductorSettings& conductor : deck.conductors) least = std::min(least, thin_radius(deck, conductor));
  return least;
}

std::optional<double> time_to_fall(const Settings& deck, int species) {
  constexpr double least_transits = 10, slight = 0.05;
  const SpeciesSettings& own = deck.species[species];
  const double speed = speed_of(deck, own), drive = deck.drive_period();
  const double well = std::min(screening_length(deck), Scales(deck).diagonal);
  if (!own.is_loaded() || own.is_emitted || own.is_product || !deck.plasma_potential() || speed == 0)
    return std::nullopt;
  const Trapping trapping(deck, species, thinnest_wire(deck));
  if (gyroradius(deck, own, speed) < 2 * pi * well ||
      (drive > 0 && drive < least_transits * slowest_transit(deck).steps * deck.time.dt) ||
      trapping.by_collisions > slight || (trapping.by_noise < slight && is_rule_rough(deck)))
    return std::nullopt;
  // Two swings through the sheath.
  return 4 * pi * well / std::max(sound_speed(deck, own), speed / 100);
}

std::optional<Warning> wire_warning(const Settings& deck, const ConductorSettings& conductor) {
  constexpr double least_gyroradius = 3;  // in cells
  constexpr double most_error = 0.1, most_coldness = 12;
  const Scales scales(deck);
  const double radius = thin_radius(deck, conductor);
  if (radius == HUGE_VAL || !deck.has_particles()) return std::nullopt;
  const auto warn = [&](double value, double limit, const std::string& what) {
    return Warning{"wire", value, limit, fmt::format("the currents to the wire '{}' {}", conductor.name, what)};
  };
  if (radius > scales.debye_length)
    return warn(radius / scales.debye_length, 1,
                fmt::format("are too large: its radius is {:.3g} Debye lengths, and above 1 its own sheath limits "
                            "them; use a cylinder on smaller cells",
                            radius / scales.debye_length));
  for (int s = 0; s < int(deck.species.size()); ++s) {
    const SpeciesSettings& species = deck.species[s];
    if (!species.is_loaded()) continue;
    if (const double cells = gyroradius(deck, species, speed_of(deck, species)) / scales.longest_edge;
        cells < least_gyroradius)
      return warn(cells, least_gyroradius,
                  fmt::format("leave out the magnetic field within a cell of it, and the gyroradius of '{}' is {:.3g} "
                              "cells; use cells under a third of it",
                              species.name, cells));
    const double coldness = hottest_volts(deck) * deck.constants().elementary_charge / species.energy() - 1;
    if (const double coarseness = coldness * scales.longest_edge / scales.debye_length;
        coarseness > most_coldness && time_to_fall(deck, s))
      return warn(
          coarseness, most_coldness,
          fmt::format("are up to a third too small, since the cold '{}' that are bound to it screen it within a "
                      "cell; use cells under {:.3g}",
                      species.name, scales.longest_edge * most_coldness / coarseness));
    const Trapping trapping(deck, s, radius);
    if (const double error = trapping.by_noise / (1 + trapping.by_collisions);
        error > most_error && !time_to_fall(deck, s))
      return warn(error, most_error,
                  fmt::format("may be {:.0f} % too large, since the particles' noise traps '{}' around it; use {:.2g} "
                              "times as many particles",
                              100 * error, species.name, error / most_error));
  }
  return std::nullopt;
}

}  // namespace tuisku
