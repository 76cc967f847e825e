// The particle kernels whose work branches: orbits in a sheath, and collisions. Each is timed within real steps of a
// deck that leans on it.
#include "src/bench/uniform_plasma.hpp"
#include "src/profiler/launch_log.hpp"

namespace tuisku {
namespace {

struct TimedSteps {
  Observation before, after;
  double particles, movers;  ///< in a step
  KernelTiming timing;       ///< without its bytes
};

/// Times the kernels whose labels start alike.
TimedSteps time_steps(Bench& bench, const std::string& deck, KernelTiming timing, const char* label, int steps_before) {
  const UniformPlasma setup(bench.comm, deck);
  Audit audit(bench.comm, setup.problem.solver.tolerance);
  Simulation simulation(setup.domain, setup.problem, setup.bodies, audit);
  simulation.observe();
  while (simulation.steps_done() < steps_before) simulation.step();
  const Observation before = simulation.observe();
  {
    const LaunchLog log;
    for (int n = 0; n < timing.calls; ++n) simulation.step();
    timing.seconds = bench.comm.max(log.total(label).seconds);
  }
  const Observation after = simulation.observe();
  // Several runs share the report, so each one's checks carry its name.
  Report steps;
  audit.fill(steps);
  for (const Check& check : steps.checks) bench.report.checks.emplace_back(check).name = timing.name + " " + check.name;
  return {before, after, double(simulation.particles()), double(bench.comm.sum(simulation.plasma().leavers())), timing};
}

void record(Bench& bench, KernelTiming timing, double particles, double bytes_each) {
  timing.bytes_per_call = particles * bytes_each;
  bench.report.kernels.push_back(timing);
  bench.log.line("  {:<20}{:>10.3f} ms, for {:.3g} particles at {:.3g} ns each", timing.name,
                 1e3 * timing.seconds / double(timing.calls), particles,
                 1e9 * timing.seconds / double(timing.calls) / particles);
}

/// For a rate that so many events give, which also errs by a share of its own.
Check rate_check(const char* name, double found, double expected, double events, double share) {
  return {name, found / expected, 1, share + 5 / std::sqrt(events)};
}

}  // namespace

// Thin electrons cross a gap that is all sheath, and the far wall repels them by one temperature.
void bench_orbits(Bench& bench) {
  constexpr int per_cell = 32, steps = 10;
  constexpr double density = 1e-6;
  const std::int64_t edge = edge_of(bench, 32, 256);
  const TimedSteps run = time_steps(bench,
                                    fmt::format(R"(
units: normalized
grid: {{cells: [{0}, {0}, 8], size: [{0}, {0}, 8]}}
walls: {{z_low: {{potential: 0, particles: open}}, z_high: {{potential: -1}}}}
time: {{dt: 1, steps: 0}}
solver: {{gauss_every: 0}}
species: {{electrons: {{charge: -1, mass: 1, density: {1:.1e}, temperature: 1, particles_per_cell: {2}}}}})",
                                                edge, density, per_cell),
                                    {"orbits", "tuisku", edge, "double", steps}, "tuisku::particles::orbits", 40);
  bench.log.line("\norbits: {}² × 8 cells", edge);
  record(bench, run.timing, run.movers, 2 * (sizeof(Particle) + sizeof(Route)));
  const double flow = double(edge * edge) * std::exp(-1) / std::sqrt(2 * pi);
  bench.report.checks.push_back(rate_check("repelled current", run.after.species[0].currents[high_wall(2)],
                                           -density * flow, flow * per_cell * steps, 0.01));
}

void bench_collisions(Bench& bench) {
  constexpr int per_cell = 32, steps = 8;
  constexpr double dt = 1.4e-10, density = 1e15, cell = 5e-4;
  const std::int64_t edge = edge_of(bench, 32, 128);
  const std::string plasma = fmt::format(R"(
grid: {{cells: [{0}, {0}, {0}], size: [{1:.6e}, {1:.6e}, {1:.6e}]}}
time: {{dt: {2:.6e}, steps: 0}}
solver: {{tolerance: 1.0e-10}}
background: neutralizing
species: {{electrons: {{charge: -1, mass: 1, density: {3:.6e}, temperature: 3, particles_per_cell: {4}}}}}
)",
                                         edge, cell * double(edge), dt, density, per_cell);
  bench.log.line("\ncollisions: {}³ cells of {} electrons", edge, per_cell);

  const TimedSteps in_gas =
      time_steps(bench, plasma + R"(gases: {Ar: {mass: 72821, density: 6.2e+21, temperature: 0.03}}
collisions: [{species: electrons, gas: Ar, processes: [elastic]}])",
                 {"gas_collisions", "tuisku", edge, "double", steps}, "tuisku::gas::", 1);
  constexpr double frequency = 5.68e8;  // n ⟨σv⟩, as in inputs/benchmark/discharge.yaml
  const double colliding = frequency * dt * in_gas.particles;
  record(bench, in_gas.timing, colliding, 2 * (sizeof(Particle) + sizeof(Route)));
  bench.report.checks.push_back(rate_check("collision rate", in_gas.after.collision_rates[0][int(Process::elastic)],
                                           frequency * density * std::pow(cell * double(edge), 3), colliding * steps,
                                           0.03));

  const TimedSteps in_pairs =
      time_steps(bench, plasma + "collisions: [{coulomb: [electrons, electrons], logarithm: 1.0e+4}]",
                 {"coulomb_collisions", "tuisku", edge, "double", steps}, "tuisku::coulomb::", 1);
  record(bench, in_pairs.timing, in_pairs.particles, 72);
  bench.report.checks.push_back(
      {"energy in Coulomb collisions", in_pairs.after.total_energy() / in_pairs.before.total_energy(), 1, 1e-9});
}

}  // namespace tuisku
