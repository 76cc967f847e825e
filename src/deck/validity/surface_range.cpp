#include "src/deck/validity/surface_range.hpp"

#include <fmt/format.h>

namespace tuisku {
namespace {

/// The sheath over a surface that faces the sun, and to which all photoelectrons return.
struct PhotoSheath {
  const SpeciesSettings& species;
  double frequency, debye_length;
  double nominal_debye_length;  ///< at the density that sets their weight
};

std::vector<PhotoSheath> photo_sheaths(const Settings& deck) {
  const Constants constants = deck.constants();
  std::vector<PhotoSheath> sheaths;
  for (const MaterialSettings& material : deck.materials) {
    if (!material.photo || !deck.sunlight || material.photo->temperature == 0) continue;
    const SpeciesSettings& species = deck.species[material.photo->species];
    const double speed = std::sqrt(constants.elementary_charge * material.photo->temperature / species.mass);
    const double flux = species.speedup * deck.sunlight->intensity * material.photo->current / std::abs(species.charge);
    const auto frequency_at = [&](double density) {
      return std::abs(species.charge) * std::sqrt(density / (constants.permittivity * species.mass));
    };
    const double frequency = frequency_at(flux * std::sqrt(2 * pi) / speed);
    if (flux > 0)
      sheaths.push_back({species, frequency, speed / frequency, speed / frequency_at(species.nominal_density)});
  }
  return sheaths;
}

void warn_of_sheath(const PhotoSheath& sheath, const Scales& scales, bool in_plasma, Warnings& warnings) {
  const double most_lengths = in_plasma ? 20 : 1.05;  // a plasma sets the potential, and without one the charge is all
  const std::string& name = sheath.species.name;
  if (const double cell = scales.longest_edge / sheath.debye_length; cell > most_lengths)
    add_once(
        warnings,
        {"photo_sheath", cell, most_lengths,
         fmt::format("a cell is {:.3g} Debye lengths of '{}' at a lit surface, so the charge on that surface is up "
                     "to 15 % too large, and its potential up to 0.1 kT/e off; use cells of {:g} or less",
                     cell, name, three_digits_under(most_lengths * sheath.debye_length))});
  const double noise =
      std::pow(scales.longest_edge / sheath.nominal_debye_length, 2) / sheath.species.particles_per_cell;
  if (const double most = scales.most_noise() / 7; noise > most)
    add_once(warnings, {"noise", noise, most,
                        fmt::format("Γ of '{}' is {:.3g} at the temperature of their emission, and above {:.3g} their "
                                    "noise heats them; use {:.0f} particles a cell",
                                    name, noise, most, std::ceil(sheath.species.particles_per_cell * noise / most))});
}

void warn_of_light(const Settings& deck, const Scales& scales, Warnings& warnings) {
  if (!deck.sunlight || deck.sunlight->intensity == 0) return;
  const auto has_photo = [](const MaterialSettings& material) { return material.photo.has_value(); };
  if (std::none_of(deck.materials.begin(), deck.materials.end(), has_photo))
    warnings.push_back({"sunlight", 0, 1, "no surface has a material with 'photo', so the sunlight does nothing"});
  else if (deck.sunlight->direction * scales.edges == Real3{})
    warnings.push_back({"sunlight", 0, 1, "the sunlight travels along a flat axis, and so falls on nothing"});
}

void warn_of_missing_secondaries(const Settings& deck, Warnings& warnings) {
  constexpr double most_volts = 2;  // at which the built-in yields are about a tenth
  for (const MaterialSettings& material : deck.materials)
    for (const SpeciesSettings& species : deck.species)
      if (const double volts = species.thermal_energy() / deck.constants().elementary_charge * deck.in_si.potential;
          material.is_built_in && species.boltzmann && species.density > 0 && volts > most_volts)
        add_once(warnings, {"boltzmann", volts, most_volts,
                            fmt::format("'{}' have no particles, and so free no secondaries from {}, as they would at "
                                        "{:.3g} eV; use 'model: kinetic'",
                                        species.name, material.name, volts)});
}

}  // namespace

void add_surface_limits(const Settings& deck, std::vector<StepLimit>& limits) {
  for (const PhotoSheath& sheath : photo_sheaths(deck))
    limits.push_back({sheath.frequency, 2, fmt::format("ω_p dt of '{}' at a lit surface", sheath.species.name),
                      "one step's emission outweighs their sheath"});
  for (const int target : deck.targets())
    if (const Waveform* source = deck.metered_source(target))
      limits.push_back({source->frequency(), 0.05,
                        fmt::format("a step's share of the period that drives '{}'", deck.target_name(target)),
                        "the step does not follow the drive"});
}

void warn_of_surfaces(const Settings& deck, Warnings& warnings) {
  const Scales scales(deck);
  for (const PhotoSheath& sheath : photo_sheaths(deck))
    warn_of_sheath(sheath, scales, hottest_volts(deck) > 0, warnings);
  warn_of_light(deck, scales, warnings);
  warn_of_missing_secondaries(deck, warnings);
}

}  // namespace tuisku
