// The particle kernels that the programming models are compared on: their data, and one thread's share of each step.
// The algorithms are those of kernels/particles/push/team_pass.hpp and kernels/particles/deposit/team_deposit.hpp.
#pragma once

#include "physics/moments.hpp"

// GCC 12's offload compiler crashes if the body of a `simd` loop has a temporary, or indexes its own array by a
// variable. So each step is one call, and has no such loop.
namespace tuisku::models {

/// A cube of tiles. Each has its particles in no order, in pages that hold x, y, z and the velocity one after another.
struct Particles {
  static constexpr int edge = 4, cells = edge * edge * edge;
  static constexpr int page = 64, page_doubles = 6 * page, pages_per_tile = 64, per_tile = pages_per_tile * page;

  int tiles_per_edge;
  double* pages;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int tiles() const {
    return tiles_per_edge * tiles_per_edge * tiles_per_edge;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Int3 corner(int tile) const {
    const int n = tiles_per_edge;
    return {tile % n * edge, tile / n % n * edge, tile / n / n * edge};
  }
  /// Where the x of a tile's particle n lies.
  static KOKKOS_FORCEINLINE_FUNCTION std::int64_t index(int tile, int n) {
    return (std::int64_t{tile} * pages_per_tile + n / page) * page_doubles + n % page;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Particle get(std::int64_t index) const {
    const double* at = pages + index;
    return {{at[0], at[page], at[2 * page]}, {at[3 * page], at[4 * page], at[5 * page]}};
  }
  /// The number of a position's cell within its tile.
  static KOKKOS_FORCEINLINE_FUNCTION int cell(const Real3& x) {
    const Int3 i = cell_of(x);
    return (i[0] & (edge - 1)) + edge * ((i[1] & (edge - 1)) + edge * (i[2] & (edge - 1)));
  }
  static KOKKOS_FORCEINLINE_FUNCTION Real3 place(const Real3& x) { return x - to_real(cell_of(x)); }
};

/// A page of particles in a team's memory, each in the chain of its cell.
struct Chains {
  static constexpr int none = -1;

  double places[3][Particles::page], currents[3][Particles::page];
  int next[Particles::page], head[Particles::cells];
};

/// The sums of the implicit scheme in every cell, tile by tile. A team has a thread for each cell of its tile.
///
/// `Atomics` has the model's swap(int&, int) and add(int&, int) within a team, which return the old value.
struct Deposition : Particles {
  using Sum = Deposit<true, false>;
  static constexpr int cell_doubles = 4 * Sum::slots, tile_doubles = cells * cell_doubles;

  Species species;
  Sum deposit;
  double* sums;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double* sums_of(int tile, int cell) const {
    return sums + std::int64_t{tile} * tile_doubles + cell * cell_doubles;
  }

  template <class Atomics>
  KOKKOS_FORCEINLINE_FUNCTION void link(const Particle& particle, int me, Chains& chains) const {
    const Real3 p = place(particle.x), j = deposit.current(particle.v);
    chains.places[0][me] = p[0], chains.places[1][me] = p[1], chains.places[2][me] = p[2];
    chains.currents[0][me] = j[0], chains.currents[1][me] = j[1], chains.currents[2][me] = j[2];
    chains.next[me] = Atomics::swap(chains.head[cell(particle.x)], me);
  }

  template <class Atomics>
  KOKKOS_FORCEINLINE_FUNCTION void link(int tile, int first, int me, Chains& chains) const {
    link<Atomics>(get(index(tile, first + me)), me, chains);
  }

  /// Empties a cell's chain into its sums.
  KOKKOS_FORCEINLINE_FUNCTION void drain(int me, Chains& chains, double* own) const {
    const auto lane = [=](int c) __attribute__((always_inline)) {
      return [=](int slot, double value) __attribute__((always_inline)) {
        if (c < 3 || slot == slot::w_x) own[4 * slot + c] += value;
      };
    };
    for (int k = chains.head[me]; k != Chains::none; k = chains.next[k]) {
      const double x = chains.places[0][k], y = chains.places[1][k], z = chains.places[2][k];
      deposit.add_lanes(x, y, z, chains.currents[0][k], lane(0));
      deposit.add_lanes(y, z, x, chains.currents[1][k], lane(1));
      deposit.add_lanes(z, x, y, chains.currents[2][k], lane(2));
      deposit.add_lanes(1.0, 1.0, 1.0, 0.0, lane(3));
    }
    chains.head[me] = Chains::none;
  }

  /// Whether a cell's double k means anything.
  static constexpr bool is_used(int k) { return k % 4 < 3 || k / 4 == slot::w_x; }

  /// For a thread that has kept its sums in registers.
  KOKKOS_FORCEINLINE_FUNCTION void store(int tile, int me, const double* own) const {
    TUISKU_UNROLL
    for (int k = 0; k < cell_doubles; ++k)
      if (is_used(k)) sums_of(tile, me)[k] = own[k];
  }
};

/// The pass over the particles. It kicks and moves them in place, packs those that stay at the front of their tile and
/// deposits them, and sends the others to the mover buffer.
struct Push : Deposition {
  static constexpr int field_doubles = 8 * cells;
  /// The route of a mover that would leave the box, and so keeps its old position. The others have their new tile.
  static constexpr int to_follow = -2;

  struct Scratch {
    double field[field_doubles], waiting[2 * page][6];
    int routes[2 * page], kept, leaving, first_slot;
    Chains chains;
  };

  Real3 h;  ///< a cell's edges
  Kick<true, false> kick;
  const double* potential;  ///< at the corners of all cells
  double* movers;           ///< six numbers each
  int *routes, *kept;       ///< of each mover, and in each tile
  int* mover_count;

  /// Writes the coefficients of a tile's cell n into the tile's field.
  KOKKOS_FORCEINLINE_FUNCTION void read_field(int tile, int n, double* field) const {
    const int sy = tiles_per_edge * edge + 1, sz = sy * sy;
    const Int3 low = corner(tile);
    const double* at =
        potential + low[0] + n % edge + (low[1] + n / edge % edge) * sy + (low[2] + n / edge / edge) * sz;
    TUISKU_UNROLL
    for (int k = 0; k < 8; ++k) field[8 * n + k] = at[(k & 1) + (k >> 1 & 1) * sy + (k >> 2) * sz];
    to_coefficients(field + 8 * n);
  }

  /// The route of one that stays is its own tile.
  struct Moved {
    Particle particle;
    int route;
  };

  KOKKOS_FORCEINLINE_FUNCTION Moved move(const Particle& particle, const double* field) const {
    const int at = 8 * cell(particle.x), n = tiles_per_edge;
    const double f[]{field[at],     field[at + 1], field[at + 2], field[at + 3],
                     field[at + 4], field[at + 5], field[at + 6], field[at + 7]};
    const Move<double> step = kick(particle.v, cell_gradient(f, place(particle.x)));
    const Real3 x = particle.x + step.distance;
    const double end = n * edge;
    const bool in_box = (x[0] >= 0) & (x[0] < end) & (x[1] >= 0) & (x[1] < end) & (x[2] >= 0) & (x[2] < end);
    return {{particle.x + (in_box ? 1.0 : 0.0) * step.distance, step.v},
            in_box ? int(x[0]) / edge + n * (int(x[1]) / edge + n * (int(x[2]) / edge)) : to_follow};
  }

  static KOKKOS_FORCEINLINE_FUNCTION void put(const Particle& particle, double* to, int stride) {
    to[0] = particle.x[0], to[stride] = particle.x[1], to[2 * stride] = particle.x[2];
    to[3 * stride] = particle.v[0], to[4 * stride] = particle.v[1], to[5 * stride] = particle.v[2];
  }

  // A team's steps, with a barrier after each: `begin`; and for each page `advance`, `drain` and, if `must_send`, the
  // first thread's claim of the slots and `send`. All of a page must be read before `advance` writes over it.

  KOKKOS_FORCEINLINE_FUNCTION void begin(int tile, int me, Scratch& shared) const {
    read_field(tile, me, shared.field);
    shared.chains.head[me] = Chains::none;
    if (me == 0) shared.kept = shared.leaving = 0;
  }

  template <class Atomics>
  KOKKOS_FORCEINLINE_FUNCTION void advance(const Particle& before, int tile, int me, Scratch& shared) const {
    const auto [particle, route] = move(before, shared.field);
    if (route == tile) {
      put(particle, pages + index(tile, Atomics::add(shared.kept, 1)), page);
      link<Atomics>(particle, me, shared.chains);
    } else {
      const int n = Atomics::add(shared.leaving, 1);
      put(particle, shared.waiting[n], 1);
      shared.routes[n] = route;
    }
  }

  /// From a copy of the page.
  template <class Atomics>
  KOKKOS_FORCEINLINE_FUNCTION void advance(double* copy, int tile, int me, Scratch& shared) const {
    advance<Atomics>(Particles{1, copy}.get(me), tile, me, shared);
  }

  static KOKKOS_FORCEINLINE_FUNCTION bool must_send(int leaving, int first) {
    return leaving >= page || first + page == per_tile;
  }

  KOKKOS_FORCEINLINE_FUNCTION void send(int count, int tile, int me, Scratch& shared) const {
    for (int k = me; k < 6 * count; k += page)
      movers[6 * std::int64_t{shared.first_slot} + k] = shared.waiting[k / 6][k % 6];
    for (int n = me; n < count; n += page) routes[shared.first_slot + n] = shared.routes[n];
    if (me == 0) kept[tile] = shared.kept, shared.leaving = 0;
  }
};

}  // namespace tuisku::models
