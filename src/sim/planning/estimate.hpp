// The memory that a run needs on its fullest rank, counted before anything is allocated.
#pragma once

#include "kernels/particles/tiling.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {

/// What a block's particles are given at the start. In floating point, as no deck can overflow that.
struct ParticleBudget {
  double pages, moved;
};

/// For every species at its nominal density, also one that has yet to come in through a wall.
ParticleBudget budget_particles(const Problem& problem, const Tiling& tiling, std::int64_t surface_points);

/// In bytes, and in floating point so that no deck can overflow them.
struct MemoryEstimate {
  double particles, movers, grid, krylov, matrix, matrix_setup;
  double surfaces;  ///< which every rank holds whole, and the plan adds
  double nodes;     ///< on that rank

  [[nodiscard]] double total() const { return particles + movers + grid + krylov + matrix + matrix_setup + surfaces; }
};

/// For the particles at their nominal density, with the whole Krylov basis in use.
MemoryEstimate estimate_memory(const Problem& problem, const Int3& parts, std::int64_t surface_points, int ranks,
                               int tile_cells = Tiling::most_cells);

}  // namespace tuisku
