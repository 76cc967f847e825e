#include "src/deck/scales.hpp"

namespace tuisku {

Scales::Scales(const Settings& deck) {
  for (int a = 0; a < 3; ++a) {
    const int cells = deck.grid.cells[a];
    if (cells > 1 || !deck.walls[low_wall(a)].periodic()) edges[a] = deck.grid.size[a] / cells;
    longest_edge = std::max(longest_edge, edges[a]);
  }
  double response = 0, strongest = 0, field = 0, kinetic = 0;
  for (const SpeciesSettings& species : deck.species) {
    const double squared = species.plasma_frequency_squared;
    double thermal = 0, speed = 0;
    for (int a = 0; a < 3; ++a) {
      if (edges[a] == 0) continue;
      thermal = std::max(thermal, species.thermal_speed[a]);
      speed = std::max(speed, std::hypot(species.thermal_speed[a], species.drift[a]));
    }
    response += squared;
    field += squared * squared * longest_edge * longest_edge / species.particles_per_cell;
    kinetic += squared * speed * speed;
    if (squared <= strongest) continue;
    strongest = squared;
    debye_length = thermal / std::sqrt(squared);
  }
  plasma_frequency = std::sqrt(response);
  if (field > 0) noise = field / kinetic;
}

double Scales::cell_rate(const SpeciesSettings& species) const {
  double rate = 0;
  for (int a = 0; a < 3; ++a)
    if (edges[a] > 0) rate = std::max(rate, std::hypot(species.thermal_speed[a], species.drift[a]) / edges[a]);
  return rate;
}

}  // namespace tuisku
