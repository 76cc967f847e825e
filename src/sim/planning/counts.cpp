#include "src/sim/planning/counts.hpp"

#include "src/io/report.hpp"
#include "src/solver/multigrid.hpp"

namespace tuisku {
namespace {

Int3 widest_block(const Partition& partition) {
  const Int3& cells = partition.mesh().cells;
  return partition.block(partition.owner(cells)).cells.extent();  // the cuts round down, so the last is the widest
}

}  // namespace

Json plan_counts(const Plan& plan) {
  Json levels = Json::array();
  for (const Partition& level : multigrid_levels(plan.partition()))
    levels.push_back({{"cells", level.mesh().cells}, {"block", widest_block(level)}});
  const std::int64_t cells = product(widest_block(plan.partition())), copies = plan.problem.lattice.copies();
  const MatrixDistribution map(plan.bodies.points(), copies > 1 ? 1 : plan.ranks);
  const auto blocks = [](const BlockCyclic& distribution) { return distribution.blocks_of(0).size(); };
  return {{"schema", 1},
          {"ranks", plan.ranks},
          {"parts", plan.parts},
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
          {"growth", plan.growth},
          {"warnings", plan.warnings},
          {"deck", plan.deck.values}};
}

}  // namespace tuisku
