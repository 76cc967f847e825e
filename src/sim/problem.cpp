#include "src/sim/problem.hpp"

#include "src/deck/scales.hpp"

namespace tuisku {
namespace {

void set_walls(const Json& deck, Problem& problem) {
  for (int w = 0; w < wall_count; ++w) {
    const Json wall = wall_of(deck, w);
    if (wall == "periodic") continue;
    problem.mesh.walls[w] = wall.contains("potential") ? FieldWall::fixed : FieldWall::zero_field;
    problem.wall_potentials[w] = wall.value("potential", 0.0);
    const Json& particles = wall["particles"];
    problem.particle_walls[w] = particles == "open"      ? ParticleWall::open
                                : particles == "reflect" ? ParticleWall::reflect
                                                         : ParticleWall::absorb;
  }
}

void set_grid(const Json& deck, Problem& problem) {
  Mesh& mesh = problem.mesh;
  mesh.cells = deck["grid"]["cells"].get<Int3>();
  const Real3 edges = deck["grid"]["size"].get<Real3>() / to_real(mesh.cells);
  double shortest = *std::max_element(edges.begin(), edges.end());
  for (int a = 0; a < 3; ++a)
    if (!mesh.flat(a)) shortest = std::min(shortest, edges[a]);
  mesh.h = edges / Real3{shortest, shortest, shortest};
  problem.lattice.count = deck["array"].get<Int3>();
  problem.origin = deck["grid"]["origin"].get<Real3>();
  problem.units = {shortest, deck["time"]["dt"], constants_of(deck).permittivity};
}

SpeciesSetup make_species(const Json& deck, const Json& species, const Problem& problem) {
  const Units& units = problem.units;
  const SpeciesValues values(deck, species);
  const int per_cell = species["particles_per_cell"];
  const double weight = values.density * problem.mesh.cell_volume() * std::pow(units.length, 3) / per_cell;
  const double half_ratio = values.charge / values.mass * units.mass() / units.charge() / 2;

  SpeciesSetup setup{};
  // A species of no density has no particles; its mass only has to keep q/m finite.
  setup.particle = {weight * values.charge / units.charge(), weight > 0 ? weight * values.mass / units.mass() : 1,
                    (half_ratio / units.electric_field()) * deck["electric_field"].get<Real3>(),
                    (half_ratio / units.magnetic_field()) * deck["magnetic_field"].get<Real3>()};
  Population& population = setup.population;
  population.random = Random(deck["seed"].get<std::uint64_t>()).branch(problem.species.size());
  population.places = population.random;
  setup.shares_places = species.contains("same_places_as");
  if (setup.shares_places) {
    const Json& all = deck["species"];
    const auto other = std::distance(all.begin(), all.find(species["same_places_as"].get<std::string>()));
    population.places = Random(deck["seed"].get<std::uint64_t>()).branch(other);
  }
  population.per_cell = weight > 0 ? per_cell : 0;
  population.quiet = species["loading"] == "quiet";
  population.thermal_speed = (1 / units.velocity()) * values.thermal_speed;
  population.drift = (1 / units.velocity()) * values.drift;
  if (species.contains("perturbation")) {
    population.amplitude = species["perturbation"]["amplitude"];
    population.mode = species["perturbation"]["mode"].get<Int3>();
  }
  setup.fill = species["fill"];
  setup.weight = weight;
  setup.volts_per_variance = values.mass * std::pow(units.velocity(), 2) / constants_of(deck).elementary_charge;
  return setup;
}

}  // namespace

Problem make_problem(const Json& deck) {
  Problem problem{};
  set_walls(deck, problem);
  set_grid(deck, problem);
  problem.scheme = {deck["scheme"] == "implicit", deck["magnetic_field"].get<Real3>() != Real3{}};
  for (const Json& species : deck["species"]) {
    const SpeciesSetup& setup = problem.species.emplace_back(make_species(deck, species, problem));
    if (deck["background"] == "neutralizing")
      problem.background_density -= setup.particle.charge * setup.population.per_cell / problem.mesh.cell_volume();
  }
  problem.electric_field = norm(deck["electric_field"].get<Real3>()) / problem.units.electric_field();
  const Scales scales(deck);
  problem.plasma_frequency = scales.plasma_frequency * problem.units.time;
  problem.debye_length = scales.debye_length / problem.units.length;
  problem.noise = scales.noise;
  problem.steps = deck["time"]["steps"];
  problem.tolerance = deck["solver"]["tolerance"];
  problem.max_iterations = deck["solver"]["max_iterations"];
  problem.gauss_every = deck["solver"]["gauss_every"];
  problem.single_precision_symv = deck["solver"]["symv_precision"] == "single";
  problem.writes_fields = deck["output"]["fields_every"] != 0;
  problem.writes_moments = deck["output"].value("moments", false);
  return problem;
}

// An open wall is a window on the undisturbed plasma, unless another such window is at another potential.
bool Problem::has_sheath(int wall) const {
  if (!mesh.fixed(wall) || !absorbs(wall)) return false;
  bool differs = particle_walls[wall] == ParticleWall::absorb;
  for (int other = 0; other < wall_count; ++other)
    differs = differs || (mesh.fixed(other) && particle_walls[other] == ParticleWall::open &&
                          wall_potentials[other] != wall_potentials[wall]);
  return differs;
}

}  // namespace tuisku
