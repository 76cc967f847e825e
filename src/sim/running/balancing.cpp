#include "src/sim/running/balancing.hpp"

#include "kernels/particles/diagnostics/diagnostics.hpp"

namespace tuisku {
namespace {

/// A step's work on a cell, in particles, as `tuisku bench solver` and `tuisku bench particles` give it.
constexpr double cell_cost = 12;
/// What a move costs at the least, in steps.
constexpr double move_cost = 10;
/// A smaller gain may be noise, and would soon be undone.
constexpr double least_gain = 0.03;

}  // namespace

std::optional<Balance> worthwhile_balance(const Plan& plan, const Domain& domain, const Simulation& simulation) {
  const Communicator& comm = domain.comm();
  const Load now{comm.max(simulation.load().at("particles")), double(domain.partition().largest_block().size())};
  const auto steps_left = double(plan.problem.steps - simulation.steps_done());
  const auto repays = [&](const Load& load) {
    const double gain = 1 - load.cost(cell_cost) / now.cost(cell_cost);
    return gain > least_gain && gain * steps_left > move_cost;
  };
  const auto blocks = double(product(domain.partition().parts()));
  if (!repays({double(simulation.particles()) / blocks, double(product(domain.mesh().cells)) / blocks}))
    return std::nullopt;

  const Vector counts = zeros<double>("tuisku::balance::counts", domain.block().cells.size());
  count_in_cells(simulation.plasma().store(), counts);
  Balance best = best_balance(domain, to_host(counts), cell_cost);
  const double on_their_way = device_is_host ? now.particles * sizeof(Particle) : 0;
  const auto fits = [&](const Partition& partition) {
    const MemoryEstimate estimate = estimate_memory(plan.problem, partition, plan.bodies.points(), plan.ranks);
    return estimate.total() - estimate.matrix_setup + plan.memory.surfaces + on_their_way <= plan.limits.granted();
  };
  if (repays(best.load) && fits(domain.partition()) && fits(best.partition)) return best;
  return std::nullopt;
}

}  // namespace tuisku
