#include "src/deck/validity/scales.hpp"

#include <fmt/format.h>

namespace tuisku {

double gyroradius(const Settings& deck, const SpeciesSettings& species, double speed) {
  const double force = std::abs(species.charge) * deck.strongest_field() / species.speedup;
  return force > 0 ? species.mass * speed / force : HUGE_VAL;
}

double hottest_volts(const Settings& deck) {
  double hottest = 0;
  for (const SpeciesSettings& species : deck.species)
    if (species.density > 0) hottest = std::max(hottest, species.thermal_energy());
  return hottest / deck.constants().elementary_charge;
}

double plasma_volts(const Settings& deck) {
  if (const double hottest = hottest_volts(deck); hottest > 0) return hottest;
  double volts = 0;
  for (const SpeciesSettings& species : deck.species)
    if (species.density > 0) volts = std::max(volts, species.energy() / deck.constants().elementary_charge);
  return volts;
}

double screening_length(const Settings& deck) {
  std::array<double, 2> charges{};  // of either sign, in a unit volume
  for (const SpeciesSettings& species : deck.species)
    charges[int(species.charge > 0)] += species.density * std::abs(species.charge);
  const double charge = std::max(charges[0], charges[1]), volts = plasma_volts(deck);
  return charge * volts > 0 ? std::sqrt(deck.constants().permittivity * volts / charge) : HUGE_VAL;
}

double sound_speed(const Settings& deck, const SpeciesSettings& species) {
  return std::sqrt(hottest_volts(deck) * deck.constants().elementary_charge / species.mass);
}

Scales::Scales(const Settings& deck) {
  for (int a = 0; a < 3; ++a) {
    const int cells = deck.grid.cells[a];
    if (cells == 1 && deck.walls[low_wall(a)].periodic()) continue;
    ++dimensions;
    edges[a] = deck.grid.size[a] / cells;
    longest_edge = std::max(longest_edge, edges[a]);
    shortest_edge = std::min(shortest_edge, edges[a]);
  }
  diagonal = norm(edges * to_real(deck.grid.cells));
  double response = 0, strongest = 0, field = 0, kinetic = 0, screening = 0;
  for (const SpeciesSettings& species : deck.species) {
    if (species.boltzmann) {
      screening +=
          species.density * std::pow(species.charge, 2) / (deck.constants().permittivity * species.thermal_energy());
      continue;
    }
    const double squared = species.plasma_frequency_squared;
    double thermal = 0, speed = 0;
    for (int a = 0; a < 3; ++a) {
      if (edges[a] == 0) continue;
      const double screening_speed = species.kappa.debye_ratio() * species.thermal_speed[a];
      thermal = std::max(thermal, screening_speed);
      speed = std::max(speed, std::hypot(screening_speed, species.drift[a]));
    }
    if (deck.has_boltzmann() || species.is_sourced) speed = std::max(speed, species.sound_speed);
    response += squared;
    field += squared * squared * longest_edge * longest_edge / species.most_per_cell();
    kinetic += squared * speed * speed;
    if (squared <= strongest) continue;
    strongest = squared;
    debye_length = thermal / std::sqrt(squared);
  }
  plasma_frequency = std::sqrt(response);
  highest_frequency = plasma_frequency;
  if (field > 0) noise = field / kinetic;
  if (screening == 0) return;
  // The grid's shortest wave has k = 2/h, and 1 + 1/(k λ_D)² screens it.
  const double permittivity = 1 + screening * shortest_edge * shortest_edge / 4;
  debye_length = 1 / std::sqrt(screening);
  highest_frequency /= std::sqrt(permittivity);
  noise /= permittivity;
}

double Scales::cell_rate(const SpeciesSettings& species) const {
  double rate = 0;
  for (int a = 0; a < 3; ++a)
    if (edges[a] > 0)
      rate = std::max(rate,
                      std::hypot(std::max(species.thermal_speed[a], species.sound_speed), species.drift[a]) / edges[a]);
  return rate;
}

Transit slowest_transit(const Settings& deck) {
  const Real3 edges = Scales(deck).edges;
  const bool open = deck.has_open_wall();
  Transit slowest;
  for (const SpeciesSettings& species : deck.species) {
    if (!species.is_loaded()) continue;
    double rate = 0;
    for (int a = 0; a < 3; ++a)
      if (edges[a] > 0 && (!open || !deck.walls[low_wall(a)].periodic()))
        rate = std::max(rate, std::hypot(sound_speed(deck, species), species.drift[a]) / deck.grid.size[a]);
    const double steps = 1 / rate / deck.time.dt;
    if (std::isfinite(steps) && steps > slowest.steps) slowest = {species.name, steps};
  }
  return slowest;
}

double three_digits_under(double x) {
  if (!std::isfinite(x) || x <= 0) return x;
  const double unit = std::pow(10, std::floor(std::log10(x)) - 2);
  return std::strtod(fmt::format("{:.2e}", std::floor(x / unit * (1 + 1e-12)) * unit).c_str(), nullptr);
}

}  // namespace tuisku
