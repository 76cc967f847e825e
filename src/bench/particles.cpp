// The particle phases of real steps in the steady state, and those steps whole.
#include "src/bench/uniform_plasma.hpp"
#include "src/profiler/launch_log.hpp"

namespace tuisku {

void bench_particles(Bench& bench) {
  const Communicator& comm = bench.comm;
  const std::int64_t edge = edge_of(bench, 64, 128);
  const UniformPlasma setup(comm, edge, 64);
  Audit audit(comm, setup.problem.solver.tolerance);
  Simulation simulation(setup.domain, setup.problem, setup.bodies, audit);
  const int period = setup.problem.numerics.gauss_every;
  const auto steps = [&](int count) {
    comm.barrier();
    const Kokkos::Timer timer;
    for (int n = 0; n < count; ++n) simulation.step();
    wait_for_device();
    return comm.max(timer.seconds());
  };

  // A period mixes the particles, one with a Gauss correction is timed whole, and the steps up to the next are logged.
  steps(period + 1);
  const double whole = steps(period);
  const KernelTiming triad = bench.race({triad_contender(bench)})[0];
  const LaunchLog log;
  const int logged = period - 1;
  steps(logged);

  const auto particles = double(simulation.particles()), leavers = double(comm.sum(simulation.plasma().leavers()));
  const auto cells = double(product(setup.problem.mesh.cells));
  const double sums = cells * setup.problem.deposit.slots() * sizeof(Vec), key = sizeof(int),
               particle = sizeof(Particle);
  const double at_nodes = cells * (Response::slots(true) + 2) * sizeof(double);  // M, its strength and J
  const auto phase = [&](const char* name, std::initializer_list<const char*> labels, double bytes, double operations) {
    double seconds = 0;
    for (const char* label : labels) seconds += log.total(label).seconds;
    return KernelTiming{name, "tuisku", edge, "double", logged, comm.max(seconds), bytes, operations};
  };
  // The operations of one particle's gradient, kick and move, of its deposit, and of one cell's share of J and M.
  constexpr double to_move = 52, to_deposit = 84, to_assemble = 330;
  std::vector<KernelTiming> phases{
      phase("push_and_deposit", {"tuisku::particles::advance", "tuisku::particles::orbits"},
            2 * particle * particles + (particle + key) * leavers + sums + cells * sizeof(double),
            to_move * particles + to_deposit * (particles - leavers)),
      phase("keep_order", {"tuisku::movers::", "tuisku::store::"}, 3 * key * leavers, 0),
      phase("assemble", {"tuisku::particles::assemble", "tuisku::plasma::"},
            (2 * particle + key) * leavers + sums + 3 * at_nodes, to_deposit * leavers + to_assemble * cells)};
  const double floor = 2 * particle * particles;
  phases.push_back({"particle_phases", "tuisku", edge, "double", logged,
                    phases[0].seconds + phases[1].seconds + phases[2].seconds, floor});
  phases.push_back({"whole_step", "tuisku", edge, "double", period, whole, floor});
  bench.report.kernels.insert(bench.report.kernels.end(), phases.begin(), phases.end());
  audit.fill(bench.report);

  const auto per_step = [&](const char* name, long count) {
    return bench.report.counts[name] = double(comm.max(std::int64_t{count})) / logged;
  };
  bench.log.line("\nparticles: {}³ cells of 64, of which {:.1f} % change tiles in a step; triad {:.1f} GB/s", edge,
                 100 * leavers / particles, triad.gb_per_s());
  print_phases(bench.log, phases, triad);
  bench.log.line("  The last two rows count 96 bytes a particle. Whole steps: {:.4g} particle-steps/s.",
                 particles * period / whole);
  const double launches = per_step("launches_per_step", log.total().calls);
  const double waits = per_step("synchronisations_per_step", log.synchronisations);
  const double allocations = per_step("allocations_per_step", log.allocations);
  bench.log.line("  A step: {:.1f} iterations, {:.0f} launches, {:.0f} synchronisations, {:.2g} allocations.",
                 bench.report.iterations_mean, launches, waits, allocations);
}

}  // namespace tuisku
