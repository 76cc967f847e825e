#include "src/sim/planning/counts.hpp"

#include "src/io/report.hpp"
#include "src/solver/capacitance_matrix.hpp"
#include "src/solver/multigrid.hpp"

namespace tuisku {

Json plan_counts(const Plan& plan) {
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
          {"particles", cells * plan.problem.particles_per_cell()},
          {"bytes", plan.memory.total()},
          {"levels", levels},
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
