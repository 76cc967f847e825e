#include "src/sim/planning/estimate.hpp"

#include "kernels/particles/surfaces/spectra.hpp"
#include "src/sim/diagnostics/snapshots.hpp"
#include "src/sim/magnets/magnets.hpp"
#include "src/sim/particles/profiles.hpp"

namespace tuisku {

MemoryEstimate estimate_memory(const Problem& problem, const Partition& partition, std::int64_t surface_points,
                               int ranks, int tile_cells) {
  const Box cells = partition.largest_block();
  const PlasmaSizes plasma(problem, cells, surface_points, tile_cells),
      fullest(problem, fullest_block(problem, partition), surface_points, tile_cells);
  const bool conductors = surface_points > 0;
  const double vector = plasma.nodes * sizeof(double);
  const int vectors = scheme_vectors(problem) + Charging::vectors(problem) + FarField::vectors(problem) +
                      FieldSolver::vectors(problem.mesh, problem.walls.potentials, problem.walls.driven(), conductors) +
                      Snapshots::vectors(problem) + Dielectrics::vectors(problem) + Gyration::vectors(problem);

  MemoryEstimate memory{};
  memory.nodes = plasma.nodes;
  memory.particles = fullest.store_bytes();
  memory.movers = fullest.mover_bytes();
  memory.grid = plasma.grid_bytes() + Sheaths::bytes_for(problem, cells) + vectors * vector +
                plasma.response * sizeof(float) +
                Multigrid::bytes_for(problem.mesh, cells.extent(),
                                     int(conductors && (plasma.response > 0 || problem.has_fluids)) +
                                         int(problem.has_fluids || problem.mesh.has_far_walls()));
  memory.grid += double(problem.output.impact_targets.size() * problem.species.size()) * SpectrumTally::bins *
                 sizeof(std::int64_t);
  memory.krylov = vector * Krylov::vectors(FieldSolver::method_for(!problem.deposit.per_species(), conductors));
  if (!conductors) return memory;

  const CapacitanceMatrix::Bytes matrix = CapacitanceMatrix::bytes_for(
      CapacitanceMatrix::distribution_for(surface_points, problem.lattice, ranks), problem.solver.symv_precision);
  memory.matrix = matrix.kept;
  memory.matrix_setup = std::max(0.0, matrix.in_setup - memory.total());  // C is built before all else
  return memory;
}

CheckpointEstimate estimate_checkpoint(const Settings& deck, const Problem& problem, const Partition& partition,
                                       int ranks) {
  // Assumed of the file system, in bytes a second. The total is half of what one of LUMI's is rated at.
  constexpr double from_a_rank = 0.1e9, in_all = 120e9;
  constexpr int ranks_per_file = 512, fields = 8;
  const PlasmaSizes plasma(problem, fullest_block(problem, partition), 0, Tiling::most_cells);
  const double on_grid = plasma.response + plasma.nodes * (fields + Snapshots::sums(problem));
  const double bytes =
      double(product(partition.parts())) * (plasma.particles * sizeof(Particle) + on_grid * sizeof(double));
  return {bytes, deck.output.checkpoint_seconds.value_or(bytes / std::min(in_all, from_a_rank * ranks)),
          std::min(ranks, deck.output.checkpoint_files.value_or(ceil_div(ranks, ranks_per_file)))};
}

}  // namespace tuisku
