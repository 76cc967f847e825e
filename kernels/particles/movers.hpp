// Particles between bins. Whatever leaves a tile, is loaded, comes through a wall or arrives from another rank
// waits here as a mover, with a key that says where it goes.
#pragma once

#include <climits>

#include "kernels/particles/tiling.hpp"
#include "physics/push.hpp"

namespace tuisku {

/// A key is (destination · species + kind) · 2 + lost. A destination is a tile of this rank or, past those, one of the
/// 27 directions to the neighbouring ranks. A lost particle only goes to take its charge from ρ where it was absorbed.
struct Router {
  static constexpr int directions = 27;
  static constexpr int discarded = -1;

  Mesh mesh;
  Tiling tiling;
  int species;

  [[nodiscard]] constexpr int keys_per_destination() const { return 2 * species; }
  [[nodiscard]] constexpr int first_remote_key() const { return tiling.tiles() * keys_per_destination(); }
  [[nodiscard]] constexpr int kind(int key) const { return key / 2 % species; }
  [[nodiscard]] static constexpr bool lost(int key) { return key >= 0 && key % 2 == 1; }

  /// The key of a mover whose path has yet to be followed, and the kind back from such a key.
  [[nodiscard]] static constexpr int unfollowed(int kind) { return discarded - 1 - kind; }

  /// The key of a particle that a target has just absorbed, and both back from such a key.
  [[nodiscard]] constexpr int absorbed(int kind, int target) const { return unfollowed(kind + species * (1 + target)); }
  struct Landing {
    int kind, target;
  };
  [[nodiscard]] constexpr Landing landing(int key) const {
    return {unfollowed(key) % species, unfollowed(key) / species - 1};
  }

  [[nodiscard]] constexpr int key(const Real3& x, int kind, bool lost) const {
    const Int3 cell = cell_of(x);
    const int destination = tiling.cells.contains(cell) ? tiling.tile_of(cell) : tiling.tiles() + direction(cell);
    return (destination * species + kind) * 2 + int(lost);
  }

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
  Array<Particle> particles;
  Array<int> keys;
  int size = 0;
  /// After a sort, bucket b holds the movers order[first[b]], … up to first[b + 1].
  Array<int> order, first, tally;
  int planned = 0;               ///< slots, which it always has
  int emptied = 0, fullest = 0;  ///< since it was last fitted to its use

  [[nodiscard]] int room() const { return int(std::min<std::size_t>(keys.size(), INT_MAX)) - size; }
};

/// A mover as it travels between ranks.
struct PackedMover {
  Particle particle;
  std::int64_t key;
};

MoverBuffer make_mover_buffer(int slots);

/// Grows the mover buffer, if it has no room for `count` more movers.
void reserve_slots(MoverBuffer& movers, std::int64_t count);

/// Adds `count` slots, which the caller must fill or mark as discarded, and returns the first.
int add_slots(MoverBuffer& movers, std::int64_t count);

/// Drops all movers. Now and then it gives back the memory that a burst of them took.
void empty(MoverBuffer& movers);

/// The movers from `first_slot` on whose keys fall in `count` buckets, each `2 · width` keys wide, from `first_key`.
struct Buckets {
  int first_slot, first_key, width, count;
};
/// A counting sort, stable in the cpu variant.
void sort_movers(MoverBuffer& movers, const Buckets& buckets, Variant variant);

/// Moves the first `count` sorted movers into a send buffer.
void pack(const MoverBuffer& movers, int count, const Array<PackedMover>& packed);
/// Adds a send buffer to the mover buffer, addressed anew from this rank.
void unpack(const Array<PackedMover>& packed, int count, const Router& router, MoverBuffer& movers);

}  // namespace tuisku
