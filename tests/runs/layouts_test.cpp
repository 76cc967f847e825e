// One deck gives one history, however the work is laid out.
#include <fmt/format.h>

#include "src/comm/balance.hpp"
#include "src/io/checkpoint/handover.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/trial.hpp"

namespace tuisku::test {
namespace {

// The sphere lies on the corner where the blocks meet, and the Gauss correction runs twice.
const std::string corner_deck = R"(
units: normalized
grid: {cells: [17, 18, 19], size: [17, 18, 19], origin: [-8.5, -9, -9.5]}
walls:
  x: {potential: 0, particles: open}
  z_low: {particles: reflect}
  z_high: {potential: -1}
time: {dt: 1.2, steps: 10}
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 4, perturbation: {amplitude: 0.3, mode: [0, 1, 0]}}
  ions: {charge: 1, mass: 25, density: 1, temperature: 1, drift: [0.3, 0, 0], particles_per_cell: 3, loading: quiet}
  absent: {charge: 1, mass: 1, density: 0, temperature: 1, particles_per_cell: 1}
conductors:
  probe: {sphere: {center: [0, 0, 0], radius: 4.8}, potential: 2}
  grain: {box: {low: [3, 6.5, 5], high: [6, 10.5, 7]}, potential: floating}
solver: {tolerance: 1.0e-11, gauss_every: 4}
)";

const Overrides with_shortcuts{
    "species.electrons={model: boltzmann, charge: -1, mass: 1, density: 1, temperature: 1}", "species.ions.speedup=2",
    "time={dt: 1.2, steps: 5, charging_speedup: auto}", "solver.tolerance=1e-12",
    "conductors.probe={wire: {from: [-5, -6, -7], to: [4, 3, 5], radius: 0.2}, potential: -2}"};

void check_same(const Table& found, const Table& expected) {
  for (const std::string& column : expected.columns) {
    CAPTURE(column);
    if (column == "iterations") {
      for (std::size_t n = 0; n < expected.rows.size(); ++n)
        CHECK(std::abs(found[column][n] - expected[column][n]) <= 2);
    } else if (column != "residual") {
      CHECK(relative_difference(found[column], expected[column]) <= 100 * 1e-11);
    }
  }
}

}  // namespace

TEST_CASE("Blocks, slabs and staged buffers all give one rank's history", "[ranks]") {
  const Overrides overrides =
      GENERATE(Overrides{}, Overrides{"scheme=explicit", "magnetic_field=[0.2, 0.1, 0.5]"},
               Overrides{"walls={}", "conductors={}", "magnetic_field=[0.2, 0.1, 0.5]"}, with_shortcuts);
  CAPTURE(overrides);
  const Communicator world;
  const Table alone = run(corner_deck, overrides, Communicator(MPI_COMM_SELF));
  CHECK(alone["absent.count"].back() == 0);
  check_same(run(corner_deck, overrides, world), alone);
  if (world.size() == 1) return;

  Overrides slabs = overrides;
  slabs.push_back(fmt::format("parallel.ranks=[{}, 1, 1]", world.size()));
  world.set_staged(true);
  check_same(run(corner_deck, slabs, world), alone);
}

TEST_CASE("A run goes on with the same history after each of many random moves of its cuts", "[ranks][many_ranks]") {
  const Overrides overrides = GENERATE(
      Overrides{},
      Overrides{"array=[1, 2, 1]", "conductors={dust: {sphere: {center: [1, -4, 0], radius: 3}, potential: floating}}"},
      Overrides{"scheme=explicit", "walls={}", "conductors={}", "grid.cells=[70, 66, 1]"});
  CAPTURE(overrides);
  const Setup setup(corner_deck, overrides);
  const Communicator world;
  const std::vector<Column> columns = history_columns(setup.deck);
  Audit audit(world, setup.problem.solver.tolerance);
  std::optional<Domain> domain(std::in_place, world, setup.partition);
  std::optional<Simulation> simulation(std::in_place, *domain, setup.problem, setup.bodies, audit);
  Table moved{{names_of(columns), {row_of(columns, simulation->observe())}}};
  for (Random random; simulation->steps_done() < setup.problem.steps;) {
    Cuts cuts;
    for (int a = 0; a < 3; ++a) {
      std::vector<double> weights(setup.problem.mesh.cells[a]);
      for (double& weight : weights) weight = std::pow(random.uniform(), 30);
      cuts[a] = cuts_by_weight(weights, setup.partition.parts()[a]);
    }
    const Partition partition(setup.problem.mesh, cuts);
    Handover handover(world, domain->partition(), partition);
    simulation->persist(handover);
    handover.turn();
    SimulationOptions options{&handover, simulation->capacitance()};
    options.earlier_store = simulation->plasma().store();
    simulation.reset();
    simulation.emplace(domain.emplace(world, partition), setup.problem, setup.bodies, audit, options);
    simulation->step();
    moved.rows.push_back(row_of(columns, simulation->observe()));
  }
  check_same(moved, run(corner_deck, overrides));
}

TEST_CASE("The ends of each tuning parameter's range give the same history") {
  const Table usual = run(corner_deck);
  for (const Tunable kernel : {Tunable::deposit, Tunable::stencil}) {
    for (const KernelParameters& parameters : extreme_parameters(kernel)) {
      use_parameters({{kernel, 0, parameters}});
      check_same(run(corner_deck), usual);
    }
  }
  use_parameters({});
}

TEST_CASE("Ranks without cells, tiles or particles step with the others", "[ranks]") {
  const Overrides overrides = GENERATE(
      Overrides{"grid.cells=[3, 1, 1]", "walls={}", "conductors={}", "species.electrons.perturbation.mode=[1, 0, 0]"},
      Overrides{"species.electrons.fill=false", "species.ions.fill=false", "time.steps=3"});
  check_same(run(corner_deck, overrides), run(corner_deck, overrides, Communicator(MPI_COMM_SELF)));
}

}  // namespace tuisku::test
