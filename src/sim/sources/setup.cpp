#include "src/sim/sources/setup.hpp"

#include "physics/cathode.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {
namespace {

double perveance_of(const SurfaceSource& source, const Settings& deck, const Problem& problem) {
  const Species& kind = problem.species[source.species].particle;
  const double of_plane = 4.5 * kind.charge * kind.charge / kind.mass;
  if (source.target < wall_count) return deck.walls[source.target].potential ? of_plane : 0;
  const auto* wire = std::get_if<shapes::Wire>(&deck.conductors[source.target - wall_count].shape);
  if (wire == nullptr) return of_plane;
  const double cell = problem.mesh.longest_edge();
  return of_plane * squared_gap_of_wire(wire->radius / problem.units.length, cell) / (cell * cell);
}

}  // namespace

SourceSetup make_sources(const Settings& deck, const Problem& problem) {
  const Units& units = problem.units;
  SourceSetup setup{Random(deck.seed).branch(~std::uint64_t{3})};
  for (const SurfaceSource& source : deck.surface_sources) {
    const SpeciesSetup& species = problem.species[source.species];
    setup.on_surfaces.push_back({source.key, source.species, source.target, source.current,
                                 1 / (units.current() * std::abs(species.absorbed_charge)),
                                 std::sqrt(source.temperature / species.volts_per_variance),
                                 std::sqrt(2 * source.energy / species.volts_per_variance),
                                 perveance_of(source, deck, problem)});
  }
  for (int region = 0; region < int(deck.volume_sources.size()); ++region) {
    for (const VolumeSource::Born& born : deck.volume_sources[region].born) {
      const SpeciesSetup& species = problem.species[born.species];
      Population population = species.population;
      population.places = setup.random.branch(~std::uint64_t(region));
      population.random = population.places.branch(~std::uint64_t(born.species));
      population.thermal_speed = (1 / units.velocity()) * born.thermal_speed;
      population.drift = (1 / units.velocity()) * born.drift;
      const double volume = problem.mesh.cell_volume() * std::pow(units.length, 3);
      setup.in_volumes.push_back({region, born.species, deck.volume_sources[region].rate,
                                  volume * units.time * species.speedup / species.weight, population});
    }
  }
  return setup;
}

}  // namespace tuisku
