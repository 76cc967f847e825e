#include "src/sim/planning/counts.hpp"

#include "src/io/report/report.hpp"
#include "src/sim/particles/profiles.hpp"
#include "src/sim/planning/iteration.hpp"
#include "src/solver/conductors/capacitance_matrix.hpp"
#include "src/solver/multigrid/multigrid.hpp"

namespace tuisku {
namespace {

/// Null for a plan so large that counting would take minutes.
Json per_iteration(const Communicator& comm, const Plan& plan) {
  constexpr std::int64_t most_ranks = 200'000, most_copies = 100'000'000;
  if (plan.ranks > most_ranks || plan.problem.lattice.copies() > most_copies) return {};
  const std::vector<IterationCounts> all = count_iteration(comm, plan);
  const auto most = [&](auto count) {
    return (*std::max_element(all.begin(), all.end(), [=](auto& a, auto& b) { return a.*count < b.*count; })).*count;
  };
  using Counts = IterationCounts;
  return {{"exchanges", most(&Counts::exchanges)},
          {"messages", most(&Counts::messages)},
          {"partners", most(&Counts::partners)},
          {"device_waits", most(&Counts::device_waits)},
          {"reductions", most(&Counts::reductions)},
          {"launches", most(&Counts::launches)},
          {"symvs", most(&Counts::symvs)},
          {"bytes", most(&Counts::bytes)},
          {"reduction_bytes", most(&Counts::reduction_bytes)},
          {"reduction_depth", most(&Counts::reduction_depth)}};
}

}  // namespace

Json plan_counts(const Communicator& comm, const Plan& plan) {
  Json levels = Json::array();
  for (const LevelPlan& level : multigrid_levels(plan.partition))
    levels.push_back({{"cells", level.mesh().cells},
                      {"block", Partition::even(level.mesh(), level.groups()).largest_block().extent()}});
  const std::int64_t cells = plan.partition.largest_block().size(), copies = plan.problem.lattice.copies();
  const MatrixDistribution map =
      CapacitanceMatrix::distribution_for(plan.bodies.points(), plan.problem.lattice, plan.ranks);
  const auto blocks = [](const BlockCyclic& distribution) { return distribution.blocks_of(0).size(); };
  return {{"schema", 1},
          {"ranks", plan.ranks},
          {"parts", plan.partition.parts()},
          {"cells", cells},
          {"particles", std::llround(expected_particles(plan.problem, fullest_block(plan.problem, plan.partition)))},
          {"bytes", plan.memory.total()},
          {"levels", levels},
          {"per_iteration", per_iteration(comm, plan)},
          {"checkpoint",
           {{"bytes", plan.checkpoint.bytes}, {"files", plan.checkpoint.files}, {"seconds", plan.checkpoint.seconds}}},
          {"matrix",
           {{"order", map.order()},
            {"estimated", plan.bodies.estimated},
            {"copies", copies},
            {"grid", {map.rows().owners(), map.columns().owners()}},
            {"tile_order", tile_order},
            {"row_blocks", blocks(map.rows())},
            {"column_blocks", blocks(map.columns())},
            {"tiles", map.most_tiles()},
            {"bytes", plan.memory.matrix}}},
          {"growth", json_or_null(plan.growth)},
          {"warnings", plan.warnings},
          {"deck", plan.deck.resolved}};
}

}  // namespace tuisku
