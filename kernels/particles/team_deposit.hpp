// The deposit's variant for a GPU, with the sums in registers.
//
// A team takes a chunk of particles at a time. Each thread writes its particle to scratch memory and links it into
// its cell's list, which costs one integer exchange. Four threads then walk each list, one for each lane of a Vec.
// Adding to sums in scratch memory instead would take 31 atomic additions of doubles, each a loop on NVIDIA's GPUs.
#pragma once

#include "kernels/particles/context.hpp"

namespace tuisku {

/// A tile with fewer cells than there are lists assigns each cell's particles to several.
struct ChunkLists {
  static constexpr int size = device_team_size, lists = size / 4, none = -1;
  static_assert(lists == Tiling::most_cells);
  /// How many of a chunk's places one thread may have: one on a GPU, and all in a host's team of one.
  static constexpr int most_turns = device_is_host ? size : 1;

  double records[size][7];  ///< the place in the cell, a one, and the current
  int next[size];
  int heads[2][lists];  ///< one set is cleared while the other is read

  /// Calls visit(turn, place) for this thread's places.
  template <class Visit>
  static KOKKOS_FORCEINLINE_FUNCTION void for_own(const Team& team, Visit visit) {
    for (int turn = 0, n = team.team_rank(); turn < most_turns && n < size; ++turn, n += team.team_size())
      visit(turn, n);
  }
};

/// All of a team's threads must call each method but `add`.
template <class Sum>
class TeamDeposit {
 public:
  KOKKOS_FORCEINLINE_FUNCTION TeamDeposit(const Team& team, ChunkLists& chunk, const Species& species, int cells)
      : team_(team), chunk_(chunk), deposit_(species), cells_(cells) {
    ChunkLists::for_own(team, [&](int, int n) {
      if (n < ChunkLists::lists) chunk.heads[0][n] = ChunkLists::none;
    });
    team.team_barrier();
  }

  /// Puts a particle at one of this thread's places in the chunk.
  KOKKOS_FORCEINLINE_FUNCTION void add(int n, const Place& place, const Real3& v) const {
    const Real3 current = deposit_.current(v);
    double* record = chunk_.records[n];
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      record[a] = place.p[a];
      record[4 + a] = current[a];
    }
    record[3] = 1;
    chunk_.next[n] = Kokkos::atomic_exchange(&chunk_.heads[set_][(place.cell + n * cells_) % ChunkLists::lists], n);
  }

  /// Sums what was added to the chunk. A barrier must come before this, and one after.
  KOKKOS_FORCEINLINE_FUNCTION void sum_chunk() {
    ChunkLists::for_own(team_, [&](int turn, int n) {
      const int lane = n % 4, a = lane < 3 ? next_axis(lane) : 3, b = lane < 3 ? previous_axis(lane) : 3;
      for (int k = chunk_.heads[set_][n / 4]; k != ChunkLists::none; k = chunk_.next[k]) {
        const double* record = chunk_.records[k];
        deposit_.add_lanes(record[lane], record[a], record[b], lane < 3 ? record[4 + lane] : 0.0,
                           [&](int slot, double value) { own_[turn][slot] += value; });
      }
      if (lane == 0) chunk_.heads[1 - set_][n / 4] = ChunkLists::none;
    });
    set_ = 1 - set_;
  }

  /// Adds all that was deposited to the tile's sums. A barrier must come after.
  KOKKOS_FORCEINLINE_FUNCTION void flush(Vec* sums) const {
    ChunkLists::for_own(team_, [&](int turn, int n) {
      double* lane = reinterpret_cast<double*>(sums + (n / 4 & (cells_ - 1)) * Sum::slots) + n % 4;
      TUISKU_UNROLL
      for (int slot = 0; slot < Sum::slots; ++slot) {
        if (cells_ == ChunkLists::lists)
          lane[4 * slot] += own_[turn][slot];
        else
          add_atomically(lane[4 * slot], own_[turn][slot]);
      }
    });
  }

 private:
  const Team& team_;
  ChunkLists& chunk_;
  Sum deposit_;
  int cells_, set_ = 0;
  double own_[ChunkLists::most_turns][Sum::slots] = {};
};

/// Deposits a bin's particles from `begin` on, and returns their kinetic energy to all threads.
template <class Sum>
KOKKOS_FORCEINLINE_FUNCTION double deposit_chunks(const Team& team, ChunkLists& chunk, const Store& store, int bin,
                                                  int begin, const TileFrame& frame, const Species& species,
                                                  Vec* sums) {
  const int total = store.count(bin);
  if (begin == total) return 0;
  TeamDeposit<Sum> deposit(team, chunk, species, store.tiling.cells_per_tile());
  double speed_squared = 0;
  for (int first = begin; first < total; first += ChunkLists::size) {
    ChunkLists::for_own(team, [&](int, int n) {
      if (first + n >= total) return;
      const Particle particle = store.get(bin, first + n);
      deposit.add(n, frame(particle.x), particle.v);
      speed_squared += dot(particle.v, particle.v);
    });
    team.team_barrier();
    deposit.sum_chunk();
    team.team_barrier();
  }
  deposit.flush(sums);
  team.team_barrier();
  return species.mass / 2 * team_sum(team, speed_squared);
}

}  // namespace tuisku
