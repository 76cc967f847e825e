// What a step asks of the device and the network, counted and not timed.
#include "kernels/dense/tile_algebra.hpp"
#include "src/io/files.hpp"
#include "src/profiler/launch_log.hpp"
#include "src/sim/planning/iteration.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/trial.hpp"

namespace tuisku::test {
namespace {

const std::string costs_deck = R"(
units: normalized
grid: {cells: [24, 24, 24], size: [24, 24, 24]}
time: {dt: 0.5, steps: 0}
background: neutralizing
species:
  electrons: {charge: -1, mass: 1, density: 1, temperature: 1, particles_per_cell: 8}
solver: {gauss_every: 5}
)";

const Overrides with_probe{"walls={x: {potential: 0, particles: open}}",
                           "conductors.probe={sphere: {center: [12, 12, 12], radius: 4}, potential: -3}"};

}  // namespace

TEST_CASE("A steady step allocates nothing", "[ranks]") {
  const Setup setup(costs_deck, GENERATE(Overrides{}, with_probe));
  Audit audit(setup.domain.comm(), setup.problem.solver.tolerance);
  std::optional<LaunchLog> log(std::in_place);
  Simulation simulation(setup.domain, setup.problem, setup.bodies, audit);
  while (simulation.steps_done() < 12) simulation.step();
  CHECK(log->allocations > 0);
  log.emplace();
  while (simulation.steps_done() < 24) simulation.step();
  CHECK(log->allocations == 0);
}

TEST_CASE("An iteration takes one reduction, and few launches", "[ranks]") {
  const Setup setup(costs_deck,
                    {GENERATE("magnetic_field=[0, 0, 0]", "magnetic_field=[0.3, 0, 1]"), "walls={x: {potential: 0}}"});
  const Domain& domain = setup.domain;
  Plasma plasma(domain, setup.problem, setup.bodies);
  plasma.deposit(setup.problem.deposit);
  domain.sum(plasma.sources().current);
  FieldSolver solver(domain, {}, setup.bodies.set, false);
  const FieldEquation equation{plasma.sources().current, {}, &plasma.sources().response, 0.25};
  Field first = solver.make_field("tuisku::field"), field = solver.make_field("tuisku::field");
  solver.solve(equation, first, 1e-8, 1);  // which waits for each new buffer of a staged exchange

  const LaunchLog log;
  const Convergence convergence = solver.solve(equation, field, 1e-8, 50);
  CHECK(convergence.residual < 1e-8);
  // The true residual takes one at the start and one at the end. A level on which ranks merge takes one for each cycle,
  // and one for its permittivity.
  long merges = 0;
  for (const LevelPlan& level : multigrid_levels(domain.partition())) merges += long(level.merges());
  const long for_merges = merges * (convergence.iterations + 1);
  CHECK(log.reductions_over_ranks == (domain.comm().size() > 1 ? convergence.iterations + 2 + for_merges : 0));
  // An exchange with other ranks waits once.
  CHECK(log.synchronisations <= convergence.iterations + 3 + log.exchanges + for_merges);
  if (domain.comm().size() > 1) return;
  CHECK(log.total().calls <= 17 * (convergence.iterations + 1));
}

TEST_CASE("A plan counts for each rank what an iteration really does", "[ranks][many_ranks]") {
  const std::string walls = "walls={x: {potential: 0}}", grid = "grid={cells: [51, 48, 50], size: [51, 48, 50]}";
  const auto sphere = [](const std::string& place, const std::string& potential) {
    return "conductors.probe={sphere: {" + place + "}, potential: " + potential + "}";
  };
  const std::string large = "center: [24, 22, 25], radius: 11", small = "center: [4, 6, 5], radius: 3";
  const std::vector<Overrides> cases{{grid, walls, sphere(large, "1")},
                                     {"array=[2, 1, 2]", walls, sphere(small, "1")},
                                     {"time.dt=8", walls, sphere(small, "floating")},
                                     {"scheme=explicit", sphere(small, "1")},
                                     {"grid={cells: [200, 180, 1], size: [200, 180, 1]}"}};
  const Communicator comm;
  Overrides overrides = cases[GENERATE(range(0, 5))];
  overrides.push_back("species.electrons.particles_per_cell=1");
  CAPTURE(overrides, comm.rank());
  const Setup setup(costs_deck, overrides, comm);
  const Problem& problem = setup.problem;
  Plasma plasma(setup.domain, problem, setup.bodies);
  plasma.deposit(problem.deposit);
  setup.domain.sum(plasma.sources().current);
  const ConductorSet& set = setup.bodies.set;
  FieldSolver solver(setup.domain, {}, set, true, build_capacitance(comm, problem.mesh, set));
  const FieldEquation equation{
      plasma.sources().current,
      {false, std::vector<double>(set.names.size()), std::vector<double>(set.floating_groups())},
      problem.deposit.implicit ? &plasma.sources().response : nullptr,
      implicit_weight};

  enum { exchanges, messages, bytes, reductions, waits, launches, kinds };
  const auto count = [&](int iterations) {
    Field field = solver.make_field("tuisku::field");
    const PhaseClock::Scope scope(comm.clock(), Phase::sparse, "tuisku::step");
    const Traffic& traffic = comm.traffic();
    const std::array before{traffic.messages, traffic.bytes, traffic.collectives};
    const LaunchLog log;
    CHECK(solver.solve(equation, field, 1e-12, iterations).iterations == iterations);
    const long kernels = log.total().calls - log.total(HostBuffer::label).calls;  // a plan is for GPU-aware MPI
    return std::array<double, kinds>{double(log.exchanges),        traffic.messages - before[0],
                                     traffic.bytes - before[1],    traffic.collectives - before[2],
                                     double(log.synchronisations), double(kernels)};
  };
  count(3);  // for what only a first solve does
  const auto two = count(2), three = count(3);
  const auto partners = int(comm.traffic().partners.size());
  const IterationCounts planned = count_iteration(comm, setup)[comm.rank()];
  CHECK(planned.exchanges == three[exchanges] - two[exchanges]);
  CHECK(planned.messages == three[messages] - two[messages]);
  CHECK(planned.bytes == three[bytes] - two[bytes]);
  CHECK(planned.partners == partners);
  CHECK(planned.reductions == three[reductions] - two[reductions]);
  // A rank with no points has none to sum on its device.
  CHECK(planned.device_waits >= three[waits] - two[waits]);
  CHECK(comm.max(planned.device_waits) == comm.max(three[waits] - two[waits]));
  CHECK(planned.launches >= three[launches] - two[launches]);
  if (!device_is_host) CHECK(planned.launches < 1.5 * comm.max(three[launches] - two[launches]));
}

#if !TUISKU_CPU_VARIANT

namespace {

struct StepCosts {
  double launches, waits, iterations, residuals;
};

/// The means over some steps after the first, with 2 particles in a cell, or as many as given.
StepCosts costs_of(const std::string& file, const std::vector<std::string>& species, int steps, int per_cell = 2) {
  const Communicator alone(MPI_COMM_SELF);
  const std::filesystem::path path = std::filesystem::path(TUISKU_INPUTS) / file;
  Overrides overrides;
  for (const std::string& name : species)
    overrides.push_back("species." + name + ".particles_per_cell=" + std::to_string(per_cell));
  const Setup setup(parse_deck(path, read_file(alone, path, 1 << 20), overrides), alone);
  Audit audit(alone, setup.problem.solver.tolerance);
  Simulation simulation(setup.domain, setup.problem, setup.bodies, audit);
  simulation.step();

  const LaunchLog log;
  long iterations = 0;
  for (int step = 0; step < steps; ++step) {
    simulation.step();
    iterations += simulation.last_solve().iterations;
  }
  // GMRES's launches also count the iterations of a step's other solves.
  iterations = std::max(iterations, log.total("tuisku::basis::project").calls);
  const auto mean = [=](long count) { return double(count) / steps; };
  return {mean(log.total().calls), mean(log.synchronisations), mean(iterations),
          mean(log.total("tuisku::krylov::residual").calls)};
}

/// The host must know how many particles they let in.
constexpr int for_far_walls = 1;

}  // namespace

TEST_CASE("A step of the quick start takes few launches, and waits once an iteration") {
  const StepCosts costs = costs_of("probe.yaml", {"electrons", "ions"}, 1);
  CHECK(costs.launches <= 200);
  CHECK(costs.waits <= costs.iterations + 3 + for_far_walls);
}

TEST_CASE("So does a step of the argon discharge") {
  const StepCosts costs = costs_of("discharge/argon.yaml", {"electrons", "ions"}, 10, 100);
  CHECK(costs.launches <= 30);
  CHECK(costs.waits <= costs.iterations + 3);
}

// Its early steps, which alone an emulator has time for, take three times the iterations of the later ones.
TEST_CASE("So does a step of the spacecraft, which also waits for the true residuals of its several solves") {
  constexpr double later_iterations = 15, most_for_iteration = 25;
  const StepCosts costs = costs_of("spacecraft.yaml", {"oxygen"}, 1);
  CHECK(costs.launches <= 600 + most_for_iteration * (costs.iterations - later_iterations));
  CHECK(costs.waits <= costs.iterations + costs.residuals + 3 + for_far_walls);
}

#endif

TEST_CASE("On one rank, neither a SYMV nor the phase clock waits for the device") {
  const ProcessGrid grid(Communicator(MPI_COMM_SELF), 300);
  const MatrixTiles<double> tiles = grid.make_tiles<double>();
  fill_test_matrix(tiles);
  const SymmetricMatrix<float> matrix(grid, tiles, 1);
  const Vector x = zeros<double>("tuisku::x", 300);
  const LaunchLog log;
  matrix.apply(x, x);
  CHECK(log.synchronisations == 0);
  CHECK(grid.all.clock().times().seconds(Phase::symv) > 0);
}

}  // namespace tuisku::test
