// Vec: one lane per axis and a spare one, so that a particle's three components share each instruction.
#pragma once

#include "physics/real3.hpp"

namespace tuisku {

/// Where a position lies in a tile: its cell, negative outside the tile, and its place in that cell.
template <class V>
struct BasicPlace {
  int cell;
  V p;
};

#if defined(__CUDACC__) || defined(__HIPCC__)

// A GPU thread has scalar registers, and nvcc has no vector types in device code.
struct Vec {
  double lane[4];
  constexpr double operator[](int i) const { return lane[i]; }
};
constexpr Vec operator+(Vec a, Vec b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}; }
constexpr Vec operator-(Vec a, Vec b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}; }
constexpr Vec operator*(Vec a, Vec b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}; }
constexpr Vec operator*(double s, Vec a) { return {s * a[0], s * a[1], s * a[2], s * a[3]}; }
constexpr Vec& operator+=(Vec& a, Vec b) { return a = a + b; }
using IntVec = std::array<int, 4>;
using Place = BasicPlace<Vec>;

KOKKOS_FORCEINLINE_FUNCTION Place locate(Vec x, Vec extent, IntVec shift) {
  Place place{};
  TUISKU_UNROLL
  for (int a = 0; a < 3; ++a) {
    const bool inside = x[a] >= 0 && x[a] < extent[a];
    const int i = inside ? int(x[a]) : 0;
    place.cell |= inside ? i << shift[a] : -1;
    place.p.lane[a] = x[a] - i;
  }
  return place;
}

#else

using Vec = double __attribute__((vector_size(32)));
using IntVec = int __attribute__((vector_size(16)));
using Place = BasicPlace<Vec>;

/// Places x, measured from a tile's corner. The cell's number is its index on each axis, shifted and joined.
KOKKOS_FORCEINLINE_FUNCTION Place locate(Vec x, Vec extent, IntVec shift) {
  const IntVec i = __builtin_convertvector((x >= 0) & (x < extent) ? x : Vec{-1, -1, -1, -1}, IntVec);
  IntVec cell = i << shift;
  cell |= IntVec{cell[2], cell[3], cell[0], cell[1]};
  cell |= IntVec{cell[1], cell[0], cell[3], cell[2]};
  return {cell[0], x - __builtin_convertvector(i, Vec)};
}

#endif

KOKKOS_FORCEINLINE_FUNCTION Vec to_vec(const Real3& a) { return Vec{a[0], a[1], a[2], 0}; }
KOKKOS_FORCEINLINE_FUNCTION Real3 to_real(Vec a) { return {a[0], a[1], a[2]}; }
/// Each lane takes the value of the next axis, or of the previous one.
KOKKOS_FORCEINLINE_FUNCTION Vec next(Vec a) { return Vec{a[1], a[2], a[0], a[3]}; }
KOKKOS_FORCEINLINE_FUNCTION Vec previous(Vec a) { return Vec{a[2], a[0], a[1], a[3]}; }
KOKKOS_FORCEINLINE_FUNCTION double sum(Vec a) { return a[0] + a[1] + a[2]; }

}  // namespace tuisku
