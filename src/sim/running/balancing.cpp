#include "src/sim/running/balancing.hpp"

#include "kernels/particles/diagnostics/diagnostics.hpp"

namespace tuisku {
namespace {

/// What a move costs in steps, and how many more if it is not by whole tiles.
constexpr double move_cost = 3, retiling_cost = 1;
/// Cuts go to where they will be best after this share of their life. It is over a half, since the block at a plasma's
/// front takes all that a lagging cut leaves over.
constexpr double lead = 0.75;
/// A smaller gain may be noise, and would soon be undone.
constexpr double least_gain = 0.03;

}  // namespace

std::optional<Partition> Balancer::better_partition(const Domain& domain, const Simulation& simulation) {
  if (simulation.steps_done() < aimed_at_) return std::nullopt;
  const Partition& present = domain.partition();
  const Load now{domain.comm().max(simulation.load().at("particles")), double(present.largest_block().size())};
  const std::int64_t step = simulation.steps_done(), steps_left = plan_.problem.steps - step;
  // New cuts are expected to last as long as the present ones have.
  const auto life = double(moved_at_ < 0 ? steps_left : std::min(steps_left, step - moved_at_));
  const auto gain = [&](const Load& load) { return 1 - load.cost() / now.cost(); };
  const auto repays = [&](const Load& load) { return gain(load) > least_gain && gain(load) * life > move_cost; };
  const auto blocks = double(product(present.parts()));
  if (!repays({double(simulation.particles()) / blocks, double(product(domain.mesh().cells)) / blocks}))
    return std::nullopt;

  const Vector counts = zeros<double>("tuisku::balance::counts", domain.block().cells.size());
  count_in_cells(simulation.plasma().store(), counts);
  const LoadMap loads(domain, to_host(counts));
  const Balance best = loads.best();
  if (!repays(best.load)) return std::nullopt;

  // If few steps are left, no later move would repay.
  const double ahead = moved_at_ < 0 ? 0 : lead * (double(steps_left) < 2 * life ? double(steps_left) : life);
  const Cuts exact = moved_at_ < 0 ? best.cuts
                                   : shifted(best.cuts, cuts_for(layers_, present.parts(), best.evenness), best.cuts,
                                             ahead / double(step - moved_at_));
  const Int3 bits = Tiling::of({{}, domain.mesh().cells}, plan_.problem.particles_per_cell()).bits;
  const Int3 tile{1 << bits[0], 1 << bits[1], 1 << bits[2]};
  const Cuts rounded = by_whole_steps(present.cuts(), exact, tile);
  const double rounding_loss = gain(best.load) - gain(loads.of(shifted(best.cuts, exact, rounded, 1)));
  const Partition chosen(domain.mesh(), rounding_loss * life > retiling_cost ? exact : rounded);
  if (chosen.cuts() == present.cuts() || !fits(present) || !fits(chosen)) return std::nullopt;
  moved_at_ = step;
  aimed_at_ = step + std::int64_t(ahead);
  layers_ = loads.layers();
  return chosen;
}

bool Balancer::fits(const Partition& partition) const {
  const MemoryEstimate estimate = estimate_memory(plan_.problem, partition, plan_.bodies.points(), plan_.ranks);
  return estimate.total() - estimate.matrix_setup + plan_.memory.surfaces <= plan_.limits.granted();
}

void Balancer::persist(Archive& archive) {
  archive.value("balance.moved_at", moved_at_);
  archive.value("balance.aimed_at", aimed_at_);
  archive.value("balance.layers", layers_);
}

}  // namespace tuisku
