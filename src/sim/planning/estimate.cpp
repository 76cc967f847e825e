#include "src/sim/planning/estimate.hpp"

#include "src/sim/diagnostics/snapshots.hpp"

namespace tuisku {

MemoryEstimate estimate_memory(const Problem& problem, const Partition& partition, std::int64_t surface_points,
                               int ranks, int tile_cells) {
  const Box cells = partition.largest_block();
  const PlasmaSizes plasma(problem, cells, surface_points, tile_cells);
  const bool conductors = surface_points > 0;
  const double vector = plasma.nodes * sizeof(double);
  const int vectors = scheme_vectors(problem) +
                      FieldSolver::vectors(problem.mesh, problem.wall_potentials, conductors) +
                      Snapshots::vectors(problem);

  MemoryEstimate memory{};
  memory.nodes = plasma.nodes;
  memory.particles = plasma.store_bytes();
  memory.movers = plasma.mover_bytes();
  memory.grid = plasma.grid_bytes() + Sheaths::bytes_for(problem, cells) + vectors * vector +
                plasma.response * sizeof(float) +
                Multigrid::bytes_for(problem.mesh, cells.extent(), conductors && plasma.response > 0);
  memory.krylov = vector * Krylov::vectors(FieldSolver::method_for(!problem.deposit.per_species(), conductors));
  if (!conductors) return memory;

  const CapacitanceMatrix::Bytes matrix = CapacitanceMatrix::bytes_for(
      CapacitanceMatrix::distribution_for(surface_points, problem.lattice, ranks), problem.symv_precision);
  memory.matrix = matrix.kept;
  memory.matrix_setup = std::max(0.0, matrix.in_setup - memory.total());  // C is built before all else
  return memory;
}

}  // namespace tuisku
