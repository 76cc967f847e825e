// The one pass over the particles: move each, and where the cells' sums are kept, deposit it again if it stays in its
// tile. The others go to the mover buffer.
#pragma once

#include "kernels/particles/collisions/null_collisions.hpp"
#include "kernels/particles/deposit/cell_sums.hpp"
#include "kernels/particles/magnetic_field.hpp"
#include "kernels/particles/store/store.hpp"

namespace tuisku {

/// On a host, each worker has a run of tiles. One that might find no room in the mover buffer for the next tile's
/// leavers stops, and goes on in another launch, so nothing is dropped and no worst case is allocated.
struct Worker {
  int first_tile, next_tile, end_tile;
  int moved;         ///< written in this pass
  int largest_tile;  ///< particles in the fullest tile met
};

struct Schedule {
  std::vector<Worker> workers;
  /// Each worker has so many slots to itself, which keeps the movers in a fixed order. It is learnt from earlier
  /// passes.
  std::int64_t segment = 0;
  /// A GPU has a team for each tile. One that finds no room leaves its tile, and `count_movers` tells the host.
  Array<int> is_done;
};

/// With several runs for each of a host's threads, one that is held up does not hold up the rest.
Schedule make_schedule(int tiles, int runs);

/// What the pass needs of the surfaces. Without any, `depth` is zero and every tile's clearance is endless.
struct Clearances {
  Layout layout;  ///< of the cells'
  double depth;   ///< of the sheaths
  Pointer<const double> of_cells, of_tiles;
  Pointer<const int> orbits;  ///< per species: whether it takes them
};

/// What all passes of a run share.
struct PassSetup {
  Router router;
  Layout layout;  ///< of the potential
  Pointer<const Species> species;
  Clearances clearances;
  CellSums sums;
  bool has_uniform_field;
  int pages_per_thread;  ///< that a GPU has in hand
};

struct Pass {
  DepositKind kind;
  Array<double> potential;
  /// Zero for a step's kick and move. Otherwise it is the Gauss correction's shift, and `kind` is not magnetized.
  double shift = 0;
  GasTally gas{};
  MagneticField magnetic_field{};  ///< one that varies; `kind` is then not magnetized
  bool resumes = false;            ///< a pass that left tiles undone

  /// Whether it leaves the stayers' sums for the assembly.
  [[nodiscard]] bool deposits(const CellSums& sums) const { return sums.kept && (device_is_host || shift == 0); }
};

/// v ← v − (q/m) ∇φ and x ← x + v, and the next step's deposit of the particles that stay. It only marks those that may
/// meet a surface or collide, for `follow_leavers` or `follow_shifts`. The store must have bins. 96 bytes a particle.
void advance(const PassSetup& setup, const Pass& pass, const Store& store, Schedule& schedule, MoverBuffer& movers);

}  // namespace tuisku
