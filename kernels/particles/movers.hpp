// Particles between bins. A *mover* is a particle that has left its tile, has just been created, or has come from
// another rank. It waits in this buffer with a route, which says what is to happen to it.
#pragma once

#include <climits>

#include "kernels/particles/tiling.hpp"
#include "physics/push.hpp"

namespace tuisku {

/// A mover's state and its address, in one integer that the movers can be sorted by. A Router makes and reads it.
struct Route {
  enum class State {
    to_bin,     ///< goes to a tile of this rank, or toward another rank
    to_ledger,  ///< was absorbed in another rank's cells, and goes there to have its charge booked
    empty,      ///< the slot holds no particle
    to_follow,  ///< may meet a surface, and its path is yet to be followed
    absorbed,   ///< has just ended on a surface
  };

  int code;

  static constexpr Route empty() { return {-1}; }
  /// Without a branch.
  [[nodiscard]] constexpr bool is_absorbed() const { return (int(code < empty().code) & code) != 0; }
  [[nodiscard]] constexpr State state() const {
    if (code >= 0) return code % 2 == 0 ? State::to_bin : State::to_ledger;
    if (code == empty().code) return State::empty;
    return code % 2 == 0 ? State::to_follow : State::absorbed;
  }
};

/// A destination is a tile of this rank or, after those, one of the 27 directions to the neighbouring ranks.
struct Router {
  static constexpr int directions = 27;
  /// Of surfaces times species, so that a route can name any of them.
  static constexpr int most_surfaces = INT_MAX / 2;

  Mesh mesh;
  Tiling tiling;
  int species;

  [[nodiscard]] constexpr Route to_bin(const Real3& x, int kind) const {
    const Int3 cell = cell_of(x);
    const int destination = tiling.cells.contains(cell) ? tiling.tile_of(cell) : tiling.tiles() + direction(cell);
    return {2 * (destination * species + kind)};
  }
  [[nodiscard]] constexpr Route to_ledger(const Real3& x, int kind) const { return {to_bin(x, kind).code + 1}; }
  [[nodiscard]] static constexpr Route to_follow(int kind) { return {-2 - 2 * kind}; }
  [[nodiscard]] constexpr Route absorbed(int kind, int surface) const { return {-3 - 2 * (surface * species + kind)}; }
  /// The route of a mover at x that has come from another rank.
  [[nodiscard]] constexpr Route onward(Route route, const Real3& x) const {
    return route.state() == Route::State::to_bin ? to_bin(x, species_of(route)) : to_ledger(x, species_of(route));
  }

  [[nodiscard]] constexpr int species_of(Route route) const {
    return (route.code < 0 ? -2 - route.code : route.code) / 2 % species;
  }
  [[nodiscard]] constexpr int surface_of(Route route) const { return (-2 - route.code) / 2 / species; }
  [[nodiscard]] constexpr int first_remote_code() const { return 2 * tiling.tiles() * species; }

  /// The first hop toward a cell, by the shorter way round a periodic axis.
  [[nodiscard]] constexpr int direction(const Int3& cell) const {
    Int3 hop{1, 1, 1};
    for (int a = 0; a < 3; ++a) {
      const int low = tiling.cells.low[a], last = tiling.cells.high[a] - 1, n = mesh.cells[a];
      if (cell[a] >= low && cell[a] <= last) continue;
      const bool up = mesh.periodic(a) ? wrap(cell[a] - last, n) <= wrap(low - cell[a], n) : cell[a] > last;
      hop[a] = up ? 2 : 0;
    }
    return int(ravel(hop, {3, 3, 3}));
  }
};

struct MoverBuffer {
  static constexpr int bytes_per_slot = sizeof(Particle) + sizeof(Route) + sizeof(int);

  Array<Particle> particles;
  Array<Route> routes;
  int size = 0;
  /// After a sort, bucket b holds the movers order[first[b]], … up to first[b + 1].
  Array<int> order, first, tally;
  int planned = 0;               ///< slots, which it always has
  int emptied = 0, fullest = 0;  ///< since it was last fitted to its use

  [[nodiscard]] int room() const { return int(std::min<std::size_t>(routes.size(), INT_MAX)) - size; }
};

/// A mover as it travels between ranks.
struct PackedMover {
  Particle particle;
  Route route;
};

MoverBuffer make_mover_buffer(int slots);

/// Grows the mover buffer, if it has no room for `count` more movers.
void reserve_slots(MoverBuffer& movers, std::int64_t count);

/// Adds `count` slots, which the caller must fill or mark as empty, and returns the first.
int add_slots(MoverBuffer& movers, std::int64_t count);

/// Drops all movers. Now and then it gives back the memory that a burst of them took.
void empty(MoverBuffer& movers);

/// The movers from `first_slot` on whose routes fall in `count` buckets, each `2 · width` codes wide, from
/// `first_code`.
struct Buckets {
  int first_slot, first_code, width, count;
};
/// A counting sort, stable in the cpu variant.
void sort_movers(MoverBuffer& movers, const Buckets& buckets, Variant variant);

/// Moves the first `count` sorted movers into a send buffer.
void pack(const MoverBuffer& movers, int count, const Array<PackedMover>& packed);
/// Adds a send buffer to the mover buffer, addressed anew from this rank.
void unpack(const Array<PackedMover>& packed, int count, const Router& router, MoverBuffer& movers);

}  // namespace tuisku
