#include "src/deck/validity/unit_slips.hpp"

#include <fmt/format.h>

#include <set>

#include "src/deck/validity/scales.hpp"

namespace tuisku {
namespace {

void warn_of_gases(const Settings& deck, Warnings& warnings) {
  constexpr double most_volts = 10, least_mass_share = 0.01, kelvins_per_volt = 11604.5, masses_per_dalton = 1822.89;
  std::set<std::string> gases;
  std::set<int> ions;
  for (const GasCollisions& rule : deck.gas_collisions) {
    if (const double volts = rule.temperature * deck.in_si.potential;
        volts > most_volts && gases.insert(rule.gas).second)
      warnings.push_back(
          {"units", volts, most_volts,
           fmt::format("gases.{}.temperature is {:g} eV, at which no gas is neutral; {:g} K is {:.3g} eV", rule.gas,
                       volts, volts, volts / kelvins_per_volt)});
    const std::optional<int> own = rule.tables->is_of_own_ion ? std::optional(rule.species) : std::nullopt;
    for (const std::optional<int> number : {own, rule.ions}) {
      if (!number) continue;
      const SpeciesSettings& ion = deck.species[*number];
      if (const double share = ion.mass_ratio / rule.mass_ratio;
          share < least_mass_share && ions.insert(*number).second)
        warnings.push_back(
            {"units", share, least_mass_share,
             fmt::format("species.{}.mass is {:g} electron masses, and its gas '{}' has {:g}; {:g} u is {:.0f}",
                         ion.name, ion.mass_ratio, rule.gas, rule.mass_ratio, ion.mass_ratio,
                         ion.mass_ratio * masses_per_dalton)});
    }
  }
}

void warn_of_coatings(const Settings& deck, Warnings& warnings) {
  const Scales scales(deck);
  // In 1D it is a capacitor at any thickness.
  const double most = scales.dimensions > 1 ? scales.longest_edge : scales.diagonal;
  for (const ConductorSettings& conductor : deck.conductors)
    if (conductor.coating && conductor.coating->thickness > most)
      warnings.push_back(
          {"units", conductor.coating->thickness, most,
           fmt::format("conductors.{}.coating.thickness is {:g}, in the unit of grid.size, and a coating "
                       "is thin only under {:.3g}",
                       conductor.name, conductor.coating->thickness, most)});
}

void warn_of_drives(const Settings& deck, Warnings& warnings) {
  constexpr double most_steps_a_period = 1e6, least_periods = 0.01;
  for (const int target : deck.targets()) {
    const Waveform* source = deck.metered_source(target);
    const double frequency = source != nullptr ? source->frequency() : 0, steps = 1 / (frequency * deck.time.dt);
    if (frequency > 0 && steps > most_steps_a_period && double(deck.time.steps) < least_periods * steps)
      warnings.push_back(
          {"units", steps, most_steps_a_period,
           fmt::format("the frequency that drives '{}' is {:g}{}, so a period has {:.2g} steps, and the run {}",
                       deck.target_name(target), frequency, deck.si_units ? " Hz, not MHz" : "", steps,
                       deck.time.steps)});
  }
}

}  // namespace

void warn_of_unit_slips(const Settings& deck, Warnings& warnings) {
  warn_of_gases(deck, warnings);
  warn_of_coatings(deck, warnings);
  warn_of_drives(deck, warnings);
}

}  // namespace tuisku
