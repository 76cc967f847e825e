// The one pass over the particles: move each, and where the cells' sums are kept, deposit it again if it stays in its
// tile.
#pragma once

#include "kernels/particles/context.hpp"

namespace tuisku {

/// Each worker has a run of tiles. One that might find no room in the mover buffer for the next tile's leavers stops,
/// and goes on in another launch, so nothing is dropped and no worst case is allocated.
struct Worker {
  int first_tile, next_tile, end_tile;
  int moved;         ///< written in this pass
  int largest_tile;  ///< particles in the fullest tile met
};

struct Schedule {
  Array<Worker> workers;
  std::vector<Worker> progress;
  /// In the cpu variant each worker has so many slots to itself, which keeps the movers in a fixed order. It is learnt
  /// from earlier passes.
  std::int64_t segment = 0;
  Array<unsigned> counters;  ///< in the team variant, of the slots that all share
};

/// With several runs for each thread or team, one that is held up does not hold up the rest.
Schedule make_schedule(Variant variant, int runs);

/// Step 4, and step 1 of the next step for the particles that stay; the others go to the mover buffer.
/// 96 bytes a particle.
void push(const ParticleContext& context, DepositKind kind, const Array<double>& potential, const Store& store,
          Schedule& schedule, MoverBuffer& movers);

/// The same pass with the Gauss correction's shift of the given strength. `kind` is not magnetized.
void shift(const ParticleContext& context, DepositKind kind, const Array<double>& potential, double strength,
           const Store& store, Schedule& schedule, MoverBuffer& movers);

}  // namespace tuisku
