#include "src/sim/problem.hpp"

#include "src/deck/validity/scales.hpp"
#include "src/deck/validity/wires.hpp"
#include "src/sim/particles/profiles.hpp"
#include "src/sim/species/boltzmann.hpp"

namespace tuisku {
namespace {

void set_walls(const Settings& deck, Problem& problem) {
  for (int w = 0; w < wall_count; ++w) {
    const WallSettings& wall = deck.walls[w];
    if (wall.periodic()) continue;
    problem.mesh.walls[w] = wall.is_far ? FieldWall::far : (wall.potential ? FieldWall::fixed : FieldWall::zero_field);
    problem.walls.potentials[w] = wall.potential.value_or(0);
    problem.walls.drives[w] = wall.drive;
    problem.walls.particles[w] = wall.particles;
  }
}

void set_grid(const Settings& deck, Problem& problem) {
  Mesh& mesh = problem.mesh;
  mesh.cells = deck.grid.cells;
  const Real3 edges = deck.grid.size / to_real(mesh.cells);
  const double shortest = unit_length(deck);
  mesh.h = edges / Real3{shortest, shortest, shortest};
  problem.lattice.count = deck.array;
  problem.origin = deck.grid.origin;
  problem.units = {shortest, deck.time.dt, deck.constants().permittivity};
}

SpeciesSetup make_species(const Settings& deck, int number, const Problem& problem) {
  const SpeciesSettings& species = deck.species[number];
  const Units& units = problem.units;
  const double weight = species.boltzmann
                            ? 0
                            : problem.weight_factor * species.nominal_density * problem.mesh.cell_volume() *
                                  std::pow(units.length, 3) / species.particles_per_cell;
  const double half_ratio = species.charge / species.mass * units.mass() / units.charge() / 2;
  const double turn = half_ratio / species.speedup / units.magnetic_field();

  SpeciesSetup setup{};
  // A species of no density has no particles; its mass only has to keep q/m finite.
  setup.particle = {weight * species.charge / units.charge(), weight > 0 ? weight * species.mass / units.mass() : 1,
                    (half_ratio / units.electric_field()) * deck.electric_field,
                    (turn * double(!deck.magnets.any())) * deck.magnetic_field, turn / 2};
  Population& population = setup.population;
  population.random = Random(deck.seed).branch(number);
  population.places = Random(deck.seed).branch(species.same_places_as.value_or(number));
  population.per_cell = weight > 0 && species.ambient ? species.particles_per_cell : 0;
  population.loading = species.loading;
  population.thermal_speed = (1 / units.velocity()) * species.thermal_speed;
  population.drift = (1 / units.velocity()) * species.drift;
  population.kappa = species.kappa;
  population.share = 1 / problem.weight_factor;
  setup.profile = species.profile;
  if (species.perturbation) {
    population.amplitude = species.perturbation->amplitude;
    population.mode = species.perturbation->mode;
  }
  setup.fill = species.fill;
  setup.ambient = species.ambient;
  setup.is_emitted = species.is_emitted;
  setup.emitted_speed = species.emitted_speed / units.velocity();
  setup.nominal_per_cell = species.particles_per_cell;
  setup.shares_places = species.same_places_as.has_value();
  setup.weight = weight;
  setup.volts_per_variance = species.mass * std::pow(units.velocity(), 2) / deck.constants().elementary_charge;
  setup.speedup = species.speedup;
  setup.sound_speed = species.sound_speed / units.velocity();
  setup.absorbed_charge = setup.particle.charge / species.speedup;
  if (species.boltzmann) {
    setup.weight = species.density * std::pow(units.length, 3);  // in a unit volume
    setup.fluid = std::make_shared<BoltzmannModel>(
        BoltzmannSpecies{setup.weight * species.charge / units.charge(), -species.charge / species.thermal_energy()});
    setup.absorbed_charge = setup.fluid->charge_density() * one_way_flux(population.thermal_speed[0], 0);
  }
  return setup;
}

void set_coatings(const Settings& deck, Problem& problem) {
  for (std::size_t c = 0; c < deck.conductors.size(); ++c) {
    const std::optional<Coating>& coating = deck.conductors[c].coating;
    if (!coating) continue;
    const Units& units = problem.units;
    problem.coatings.resize(deck.conductors.size());
    problem.coatings[c] = {coating->thickness / units.length / coating->permittivity,
                           coating->conductivity * units.time / (units.permittivity * coating->permittivity)};
  }
}

}  // namespace

double unit_length(const Settings& deck) {
  const Scales scales(deck);
  return scales.dimensions > 0 ? scales.shortest_edge : largest(deck.grid.size);
}

Problem make_problem(const Settings& deck, int thinnings) {
  constexpr int most_thinnings = 20;  // what has grown a million times more will not stop
  Problem problem{};
  problem.weight_factor = std::ldexp(1, thinnings);
  set_walls(deck, problem);
  set_grid(deck, problem);
  problem.deposit = {deck.scheme == SchemeKind::implicit_midpoint,
                     deck.magnetic_field != Real3{} && !deck.magnets.any()};
  problem.applied_field = deck.applied_field;
  for (int s = 0; s < int(deck.species.size()); ++s) problem.species.push_back(make_species(deck, s, problem));
  problem.has_background = deck.neutralizing_background;
  add_emission(deck, problem);
  set_coatings(deck, problem);
  for (const DielectricSettings& own : deck.dielectrics)
    problem.dielectrics.push_back(
        {own.permittivity, own.conductivity * problem.units.time / (problem.units.permittivity * own.permittivity)});
  add_collisions(deck, problem);
  problem.sources = make_sources(deck, problem);
  problem.may_thin =
      (deck.thinning ? std::isfinite(*deck.thinning) : problem.has_births()) && thinnings < most_thinnings;
  problem.output = {deck.output.fields_every != 0, deck.output.moments, deck.output.impacts, deck.output.phases,
                    deck.output.forces};
  problem.electric_field = (1 / problem.units.electric_field()) * deck.electric_field;
  const Scales scales(deck);
  problem.scales = {scales.plasma_frequency * problem.units.time, scales.debye_length / problem.units.length,
                    scales.noise, screening_length(deck) / problem.units.length};
  problem.charging_speedup = deck.time.charging_speedup;
  problem.plasma_potential = deck.plasma_potential();
  problem.steps = deck.time.steps;
  // An array's copies share one small matrix, whose product with many vectors is not limited by memory.
  const bool widened = deck.solver.symv_precision == Precision::mixed && product(deck.array) > 1;
  problem.solver = {deck.solver.tolerance, deck.solver.max_iterations,
                    widened ? Precision::single : deck.solver.symv_precision};
  problem.has_conductors = !deck.conductors.empty();
  problem.has_wires = thinnest_wire(deck) < HUGE_VAL;
  for (const SpeciesSetup& setup : problem.species)
    problem.has_fluids = problem.has_fluids || (setup.fluid && setup.weight > 0);
  problem.numerics = choose_numerics(deck, problem);
  return problem;
}

std::array<double, wall_count> Problem::drives_at(double step) const {
  std::array<double, wall_count> potentials{};
  for (int wall = 0; wall < wall_count; ++wall)
    if (const std::optional<Waveform>& drive = walls.drives[wall]) potentials[wall] = (*drive)(step * units.time);
  return potentials;
}

bool Problem::is_open() const {
  for (int wall = 0; wall < wall_count; ++wall)
    if (walls.absorbs(wall)) return true;
  return has_bodies() || has_births();
}

double Problem::background_at(const Int3& node) const {
  double density = 0;
  if (!has_background) return density;
  for (const SpeciesSetup& own : species)
    density -= own.fluid ? own.fluid->charge_density()
                         : own.particle.charge * own.population.share * own.population.per_cell / mesh.cell_volume() *
                               profile_at_node(own, mesh, node);
  return density;
}

}  // namespace tuisku
