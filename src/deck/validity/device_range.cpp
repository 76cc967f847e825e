#include "src/deck/validity/device_range.hpp"

#include <fmt/ranges.h>

namespace tuisku {

double span_of_potentials(const Settings& deck) {
  std::vector<double> all;
  const auto add = [&](const Waveform& waveform) {
    for (const double bound : waveform.bounds()) all.push_back(bound);
  };
  for (const WallSettings& wall : deck.walls)
    if (wall.potential) add(wall.drive.value_or(read_waveform(*wall.potential)));
  for (const ConductorSettings& conductor : deck.conductors) {
    add(conductor.bias);
    if (conductor.initial) all.push_back(*conductor.initial);
  }
  if (deck.has_boltzmann() || all.empty()) all.push_back(0);
  return *std::max_element(all.begin(), all.end()) - *std::min_element(all.begin(), all.end());
}

void add_device_limits(const Settings& deck, std::vector<StepLimit>& limits) {
  if (const auto& field = deck.applied_field)
    for (const SpeciesSettings& species : deck.species)
      if (species.has_particles())
        limits.push_back({std::abs(species.charge) / species.mass * field->strongest / species.speedup, 1,
                          fmt::format("ω_c dt of '{}' in the strongest field, {:.3g} at [{:.3g}],", species.name,
                                      field->strongest, fmt::join(field->place, ", ")),
                          "drifts across the field are too fast", "step", "", 2});
  for (const DielectricSettings& dielectric : deck.dielectrics)
    limits.push_back({dielectric.conductivity / (deck.constants().permittivity * dielectric.permittivity), 0.1,
                      fmt::format("the share of its charge that '{}' leaks in a step", dielectric.name),
                      "it leaks too fast", "step", "", 5});
  const auto add_drive = [&](const std::string& key, const Waveform& strength) {
    limits.push_back({strength.frequency(), 0.05, fmt::format("a step's share of the period of {}", key),
                      "the step does not follow the drive"});
  };
  for (const SurfaceSource& source : deck.surface_sources) {
    add_drive(source.key, source.current);
    const SpeciesSettings& species = deck.species[source.species];
    const double speed = std::sqrt(2 * std::abs(species.charge) * span_of_potentials(deck) / species.mass);
    limits.push_back({speed / Scales(deck).shortest_edge, 1,
                      fmt::format("the speed of '{}' after the deepest fall, in cells a step,", species.name),
                      "a source's space charge lets too much through"});
  }
  for (const VolumeSource& source : deck.volume_sources) add_drive(source.key, source.rate);
}

void warn_of_devices(const Settings& deck, Warnings& warnings) {
  constexpr double most_steepness = 2;
  if (const auto& field = deck.applied_field; field && deck.has_particles() && field->steepness > most_steepness)
    add_once(warnings, {"resolution", field->steepness, most_steepness,
                        fmt::format("the magnetic field changes {:.3g} times within a cell at [{:.3g}], and above {} "
                                    "the grid misses its shape; put the magnet inside a solid or outside the box, or "
                                    "use more cells",
                                    field->steepness, fmt::join(field->place, ", "), most_steepness)});
  const Scales scales(deck);
  const auto limit_cell = [&](double most, const char* what) {
    if (const double cell = scales.longest_edge / scales.debye_length; std::isfinite(cell) && cell > most)
      add_once(warnings, {"resolution", cell, most,
                          fmt::format("a cell is {:.3g} Debye lengths long, and above {} {} is off; use more cells",
                                      cell, most, what)});
  };
  // A shorter step does not lessen this noise.
  const bool is_beside_boltzmann = deck.has_boltzmann() && !deck.volume_sources.empty();
  const double least = std::max(100.0, std::ceil(largest(to_real(deck.grid.cells)) / 4));
  for (const SpeciesSettings& species : deck.species)
    if (is_beside_boltzmann && species.is_sourced && species.most_per_cell() < least)
      add_once(warnings, {"noise", species.most_per_cell(), least,
                          fmt::format("the noise of {:.0f} particles a cell slows the '{}' that are born at rest; use "
                                      "{:.0f}",
                                      species.most_per_cell(), species.name, least)});
  if (!deck.surface_sources.empty()) limit_cell(2, "the current that leaves a source");
  if (!deck.dielectrics.empty()) limit_cell(4, "a dielectric's potential");
}

}  // namespace tuisku
