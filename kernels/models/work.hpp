// The data of the kernels that the programming models are compared on, and the work on one node or particle.
// The layouts are those of the production kernels. No kernel reads what it writes, so every call has the same answer.
#pragma once

#include "physics/laplacian.hpp"
#include "physics/moments.hpp"

namespace tuisku::models {

/// c from a, b and a factor.
struct Streams {
  std::int64_t size;
  double factor;
  const double *a, *b;
  double* c;
};

/// y = (T + Tᵀ) x. T is the lower triangle with half the diagonal, in column-major tiles that follow row by row.
struct Symv {
  static constexpr int edge = 256;

  struct Tile {
    const double* values;
    int row, column;  ///< of its first element
  };

  int blocks;
  const double *matrix, *x;
  double* y;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int order() const { return blocks * edge; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int tiles() const { return blocks * (blocks + 1) / 2; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tile tile(int n) const {
    int row = 0, column = n;
    while (column > row) column -= ++row;
    return {matrix + std::int64_t{n} * edge * edge, row * edge, column * edge};
  }
};

/// y = L x on a cube of nodes, which the arrays hold with one more layer all round.
struct Stencil {
  int nodes;        ///< along an edge
  double coupling;  ///< the element's entry between opposite corners
  const double *permittivity, *x;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION void apply(int i, int j, int k) const {
    const std::ptrdiff_t sy = nodes + 2, sz = sy * sy, at = (1 + sy + sz) + j * sy + k * sz + i;
    y[at] = coupling * cube_laplacian(permittivity, x, at, sy, sz);
  }
};

/// A cube of tiles. Each has its particles in no order, in pages that hold x, y, z and the velocity one after another.
struct Particles {
  static constexpr int edge = 4, cells = edge * edge * edge;
  static constexpr int page = 64, page_doubles = 6 * page, pages_per_tile = 64, per_tile = pages_per_tile * page;

  int tiles_per_edge;
  const double* pages;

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

/// Kicks and moves the particles into pages like their own.
struct Push : Particles {
  static constexpr int field_doubles = 8 * cells;

  Kick<true, false> kick;
  const double* potential;  ///< at the corners of all cells
  double* moved;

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

  KOKKOS_FORCEINLINE_FUNCTION void move(std::int64_t index, const double* field) const {
    const Particle particle = get(index);
    const int at = 8 * cell(particle.x);
    // No loops here: an array indexed by a variable, inside `simd`, crashes GCC 12's offload compiler.
    const double f[]{field[at],     field[at + 1], field[at + 2], field[at + 3],
                     field[at + 4], field[at + 5], field[at + 6], field[at + 7]};
    const Move<double> step = kick(particle.v, cell_gradient(f, place(particle.x)));
    const Real3 x = particle.x + step.distance;
    double* to = moved + index;
    to[0] = x[0], to[page] = x[1], to[2 * page] = x[2];
    to[3 * page] = step.v[0], to[4 * page] = step.v[1], to[5 * page] = step.v[2];
  }
};

/// The sums of the implicit scheme in every cell, tile by tile.
struct Deposition : Particles {
  using Sum = Deposit<true, false>;
  static constexpr int cell_doubles = 4 * Sum::slots, tile_doubles = cells * cell_doubles;

  Species species;
  Sum deposit;
  double* sums;

  /// Calls add(k, value) for the 31 different sums that a particle adds to, k counting the doubles of its tile.
  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void scatter(std::int64_t index, Add add) const {
    const Particle particle = get(index);
    const Real3 p = place(particle.x), current = deposit.current(particle.v);
    const int first = cell(particle.x) * cell_doubles;
    const auto lane = [=](int c) __attribute__((always_inline)) {
      return [=](int slot, double value) __attribute__((always_inline)) {
        if (c < 3 || slot == slot::w_x) add(first + 4 * slot + c, value);
      };
    };
    deposit.add_lanes(p[0], p[1], p[2], current[0], lane(0));
    deposit.add_lanes(p[1], p[2], p[0], current[1], lane(1));
    deposit.add_lanes(p[2], p[0], p[1], current[2], lane(2));
    deposit.add_lanes(1.0, 1.0, 1.0, 0.0, lane(3));
  }

  /// Stores double k of a tile from what `scatter` gave. The spare lanes from slot w_x on are all the same sum.
  KOKKOS_FORCEINLINE_FUNCTION void store(int tile, int k, const double* scattered) const {
    const int past_w_x = k % cell_doubles / 4 - slot::w_x;
    sums[std::int64_t{tile} * tile_doubles + k] = scattered[k % 4 == 3 && past_w_x > 0 ? k - 4 * past_w_x : k];
  }
};

}  // namespace tuisku::models
