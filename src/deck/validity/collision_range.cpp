#include "src/deck/validity/collision_range.hpp"

#include <fmt/format.h>

namespace tuisku {
namespace {

/// Far walls let in the deck's distribution. If the gas heats or slows the ions, that is not the distant plasma's.
void warn_of_distant_gas(const Settings& deck, const GasCollisions& rule, Warnings& warnings) {
  constexpr double most = 0.1;
  const SpeciesSettings& ions = deck.species[rule.species];
  if (!deck.has_far_walls() || !ions.is_loaded() || ions.is_electron_like() || ions.energy() == 0) return;
  const double of_gas = deck.constants().elementary_charge * rule.temperature,
               way = Scales(deck).diagonal / 2 / std::sqrt(ions.energy() / ions.mass),
               change = std::abs(ions.energy() - of_gas) / std::max(ions.energy(), of_gas) *
                        std::min(1.0, collision_frequency(deck, rule.species) * way);
  if (change > most)
    add_once(warnings,
             {"box", change, most,
              fmt::format("the gas {} changes the energy of '{}' by {:.0f} % on their way in from the far walls, "
                          "so the box sets their current; give them the gas's temperature and no drift, or "
                          "use a smaller box",
                          rule.gas, ions.name, 100 * change)});
}

}  // namespace
namespace {

/// At the start, over a drifting Maxwellian.
double collision_frequency(const Settings& deck, const GasCollisions& rule) {
  constexpr int samples = 400;
  const SpeciesSettings& species = deck.species[rule.species];
  const double gas_speed = std::sqrt(rule.temperature * deck.constants().elementary_charge / species.mass *
                                     species.mass_ratio / rule.mass_ratio);
  Random random(0);
  double sum = 0;
  for (int n = 0; n < samples; ++n) {
    const Real3 own = species.thermal_speed * random.normal_triple();
    const double speed = norm(species.drift + own - gas_speed * random.normal_triple());
    sum += speed * rule.tables->total(volts_per_squared_speed(deck, rule) * speed * speed);
  }
  return per_length(deck, rule) * sum / samples;
}

/// Nanbu's s in unit time, at the pair's mean square speed and the higher density.
double coulomb_frequency(const Settings& deck, const CoulombCollisions& pair) {
  const SpeciesSettings &a = deck.species[pair.species[0]], &b = deck.species[pair.species[1]];
  const double squared = dot(a.thermal_speed, a.thermal_speed) + dot(b.thermal_speed, b.thermal_speed) +
                         dot(a.drift - b.drift, a.drift - b.drift);
  return squared > 0 ? coulomb_strength(deck, pair) * std::max(a.density, b.density) / std::pow(squared, 1.5) : 0;
}

}  // namespace

double volts_per_squared_speed(const Settings& deck, const GasCollisions& rule) {
  const SpeciesSettings& species = deck.species[rule.species];
  const double reduced = species.mass * rule.mass_ratio / (rule.mass_ratio + species.mass_ratio);
  return reduced / 2 / deck.constants().elementary_charge * deck.in_si.potential;
}

double per_length(const Settings& deck, const GasCollisions& rule) {
  return rule.density * deck.in_si.number / std::pow(deck.in_si.length, 2);
}

double coulomb_strength(const Settings& deck, const CoulombCollisions& pair) {
  const SpeciesSettings &a = deck.species[pair.species[0]], &b = deck.species[pair.species[1]];
  const double coupling = a.charge * b.charge / deck.constants().permittivity * (1 / a.mass + 1 / b.mass);
  return coupling * coupling * pair.logarithm / (4 * pi) / deck.in_si.number;
}

double collision_frequency(const Settings& deck, int species) {
  double sum = 0;
  for (const GasCollisions& rule : deck.gas_collisions)
    sum += rule.species == species ? collision_frequency(deck, rule) : 0;
  for (const CoulombCollisions& pair : deck.coulomb)
    sum += pair.species[0] == species || pair.species[1] == species ? coulomb_frequency(deck, pair) : 0;
  return sum;
}

void add_collision_limits(const Settings& deck, std::vector<StepLimit>& limits) {
  std::vector<double> frequencies(deck.species.size());
  for (const GasCollisions& rule : deck.gas_collisions) frequencies[rule.species] += collision_frequency(deck, rule);
  for (std::size_t s = 0; s < frequencies.size(); ++s)
    limits.push_back({frequencies[s], most_collisions,
                      fmt::format("the collisions of '{}' in a step", deck.species[s].name),
                      "drifts and heating are off", "collisions", "", 2.5});
  for (const CoulombCollisions& pair : deck.coulomb)
    limits.push_back({coulomb_frequency(deck, pair), 0.02,
                      fmt::format("the Coulomb deflection of '{}' by '{}' in a step",
                                  deck.species[pair.species[0]].name, deck.species[pair.species[1]].name),
                      "they relax too slowly", "collisions"});
}

void warn_of_collisions(const Settings& deck, Warnings& warnings) {
  for (const GasCollisions& rule : deck.gas_collisions) warn_of_distant_gas(deck, rule, warnings);
  constexpr double most_off = 0.2;
  for (const GasCollisions& rule : deck.gas_collisions)
    if (const double mass = rule.tables->gas_mass; mass > 0 && std::abs(rule.mass_ratio / mass - 1) > most_off)
      add_once(
          warnings,
          {"gas", std::abs(rule.mass_ratio / mass - 1), most_off,
           fmt::format("'{}' has the mass {:g}, and its cross sections are for {:.5g}; masses are in electron masses",
                       rule.gas, rule.mass_ratio, mass)});
}

}  // namespace tuisku
