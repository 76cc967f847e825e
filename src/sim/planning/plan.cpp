#include "src/sim/planning/plan.hpp"

#include <fmt/format.h>

#include "kernels/tuning.hpp"
#include "src/deck/validity/range.hpp"
#include "src/deck/validity/shortcuts.hpp"
#include "src/sim/bodies/far_walls.hpp"
#include "src/sim/bodies/motion.hpp"
#include "src/sim/particles/plasma_sizes.hpp"
#include "src/sim/particles/profiles.hpp"
#include "src/sim/planning/sizing.hpp"

namespace tuisku {
namespace {

int ranks_to_plan_for(const Communicator& comm, Deck& deck, const RunOptions& options) {
  const int ranks = options.ranks_for(comm);
  if (!deck.parallel.ranks) return ranks;
  const std::int64_t named = product(*deck.parallel.ranks);
  if (named != ranks && (!options.dry_run || options.ranks > 0 || named > 100'000'000))
    deck.errors.add("parallel.ranks", fmt::format("makes {} blocks, and the job has {} ranks", named, ranks));
  deck.errors.throw_if_any();
  return int(named);
}

}  // namespace

MemoryLimits Planning::limits(const Communicator& comm) const {
  if (device_memory == 0) return MemoryLimits(comm);
  return dry_run ? MemoryLimits(device_memory) : MemoryLimits(comm).capped(device_memory);
}

void to_json(Json& json, const GrowthSummary& growth) {
  json = {{"weak", growth.weak},
          {"memory", growth.memory > 0 ? Json(growth.memory) : Json()},
          {"factor", growth.factor},
          {"conductor_scale", growth.conductor_scale},
          {"conductors_cramped", growth.conductors_cramped},
          {"checks_left_out", growth.checks_left_out}};
}

Plan make_plan(const Communicator& comm, Deck deck, const RunOptions& options) {
  const int ranks = ranks_to_plan_for(comm, deck, options);
  const MemoryLimits limits = options.limits(comm);
  Int3 parts = parts_for(deck, ranks);
  std::optional<SizedDeck> sized;
  if (const Sizing sizing{ranks, options.weak, options.memory * limits.granted(), options.as_cube};
      sizing.changes(deck))
    sized = resize(deck, make_bodies(comm, deck, make_problem(deck), Placing::unless_large), sizing);
  const std::optional<RunClass> run_class =
      judge_by_run_rules(deck, {ranks, options.weak, options.memory > 0, sized && sized->bodies_cramped, options.strong,
                                options.declared_class});
  std::optional<GrowthSummary> growth;
  if (sized) {
    growth = {options.weak,      options.memory,        deck.growth.factor,
              sized->body_scale, sized->bodies_cramped, sized->checks_left_out};
    parts = sized->parts;
    deck = std::move(sized->deck);
  }
  for (int a = 0; a < 3; ++a)
    if (const int cells = deck.grid.cells[a]; parts[a] > cells)
      deck.errors.add("parallel.ranks", fmt::format("more ranks along {} than its {} cells", "xyz"[a], cells));

  const Problem problem = make_problem(deck);
  Bodies bodies = make_bodies(comm, deck, problem, Placing::unless_large);
  const Partition partition = first_partition(problem, parts);
  const int tile_cells = comm.min(tile_cells_of({Tunable::deposit, problem.particles_per_cell()}));
  const auto memory = [&] {
    MemoryEstimate estimate = estimate_memory(problem, partition, bodies.points(), ranks, tile_cells);
    estimate.surfaces = bodies.bytes(ranks);
    return estimate;
  };
  if (bodies.estimated && !options.dry_run && memory().total() <= limits.available())
    bodies = make_bodies(comm, deck, problem);
  const MemoryEstimate estimate = memory();
  Warnings warnings = range_warnings(deck);
  warnings.insert(warnings.end(), bodies.warnings.begin(), bodies.warnings.end());
  std::vector<double> areas = bodies.areas;
  for (double& area : areas) area *= std::pow(problem.units.length, 2);
  for (const auto& warning :
       {nearness_warning(problem, bodies), motion_warning(deck, problem, bodies), shadow_warning(deck, areas)})
    if (warning) add_once(warnings, *warning);
  const CheckpointEstimate checkpoint = estimate_checkpoint(deck, problem, partition, ranks);
  return {std::move(deck), problem, std::move(bodies), ranks,    partition,       estimate,      limits,
          checkpoint,      growth,  run_class,         warnings, options.restart, options.strict};
}

}  // namespace tuisku
