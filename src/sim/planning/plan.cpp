#include "src/sim/planning/plan.hpp"

#include <fmt/format.h>

#include "kernels/tuning.hpp"
#include "src/comm/memory.hpp"
#include "src/deck/range.hpp"
#include "src/deck/run_rules.hpp"
#include "src/sim/planning/sizing.hpp"

namespace tuisku {
namespace {

int ranks_to_plan_for(const Communicator& comm, Deck& deck, const RunOptions& options) {
  const Json& blocks = deck.values["parallel"]["ranks"];
  const int ranks = options.ranks > 0 ? options.ranks : comm.size();
  if (!blocks.is_array()) return ranks;
  const std::int64_t named = product(blocks.get<Int3>());
  if (named != ranks && (!options.dry_run || options.ranks > 0 || named > 100'000'000))
    deck.errors.add("parallel.ranks", fmt::format("makes {} blocks, and the job has {} ranks", named, ranks));
  deck.errors.throw_if_any();
  return int(named);
}

}  // namespace

Plan make_plan(const Communicator& comm, Deck deck, const RunOptions& options) {
  const Json rules = judge_by_run_rules(deck.values);
  const int ranks = ranks_to_plan_for(comm, deck, options);
  const Sizing sizing{ranks, options.weak, options.memory > 0 ? options.memory * granted_memory_per_rank(comm) : 0};
  SizedDeck sized = unsized(deck.values, ranks);
  Json growth;
  if (sizing.changes(deck.values)) {
    sized = resize(deck.values, make_bodies(comm, deck, make_problem(deck.values), Placing::unless_large), sizing);
    growth = {{"weak", options.weak},
              {"memory", options.memory > 0 ? Json(options.memory) : Json()},
              {"factor", deck.values["growth"]["factor"]},
              {"conductor_scale", sized.body_scale},
              {"conductors_cramped", sized.bodies_cramped},
              {"checks_left_out", sized.checks_left_out}};
    apply_rules(deck.values = sized.values, deck.errors);
  }
  for (int a = 0; a < 3; ++a)
    if (const int cells = deck.values["grid"]["cells"][a]; sized.parts[a] > cells)
      deck.errors.add("parallel.ranks", fmt::format("more ranks along {} than its {} cells", "xyz"[a], cells));

  const Problem problem = make_problem(deck.values);
  Bodies bodies = make_bodies(comm, deck, problem, Placing::unless_large);
  const int tile_cells = comm.min(TunedParameters(Tunable::deposit, problem.particles_per_cell())[knob::tile_cells]);
  const auto memory = [&] {
    MemoryEstimate estimate = estimate_memory(problem, sized.parts, bodies.points(), ranks, tile_cells);
    estimate.surfaces = bodies.bytes();
    return estimate;
  };
  if (bodies.estimated && !options.dry_run && memory().total() <= memory_per_rank(comm))
    bodies = make_bodies(comm, deck, problem);
  const MemoryEstimate estimate = memory();
  Warnings warnings = range_warnings(deck.values);
  warnings.insert(warnings.end(), bodies.warnings.begin(), bodies.warnings.end());
  return {std::move(deck), problem, std::move(bodies), ranks,         sized.parts, estimate, options.restart,
          growth,          rules,   warnings,          options.strict};
}

}  // namespace tuisku
