#include "src/deck/tolerance.hpp"

namespace tuisku {

// The potential errs by about the tolerance times its largest value. That must stay a small share of every temperature.
double default_tolerance(const Settings& deck) {
  constexpr double share_of_temperature = 0.01;
  const bool is_renewed = deck.has_open_wall();
  bool absorbs = is_renewed || !deck.conductors.empty();
  double largest = 0, coldest = HUGE_VAL;
  const auto note = [&](const Waveform& source) {
    for (const double bound : source.bounds()) largest = std::max(largest, std::abs(bound));
  };
  for (const WallSettings& wall : deck.walls) {
    absorbs = absorbs || wall.particles == ParticleWall::absorb;
    largest = std::max(largest, std::abs(wall.potential.value_or(0)));
    if (wall.drive) note(*wall.drive);
  }
  for (const ConductorSettings& conductor : deck.conductors) note(conductor.bias);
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

}  // namespace tuisku
