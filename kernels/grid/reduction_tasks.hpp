// The tasks behind reductions.hpp.
#pragma once

#include "kernels/grid/reductions.hpp"
#include "kernels/summation.hpp"

namespace tuisku {

struct Dot : Summation<1> {
  const double *x, *y;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int /*group*/, Access<T> at, T* sums) const {
    sums[0] += at(x) * at(y);
  }
};

/// Kahan's sum: the second is what rounding has added to the first.
struct CompensatedSum : Summation<2> {
  const double* x;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int /*group*/, Access<T> at, T* sums) const {
    const T term = at(x) - sums[1], next = sums[0] + term;
    sums[1] = (next - sums[0]) - term;
    sums[0] = next;
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(int /*group*/, const double* sums) const { outlet.put(0, sums[0] - sums[1]); }
};

struct LargestMagnitude : Summation<1> {
  const double* x;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T join(T a, T b) {
    return a > b ? a : b;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int /*group*/, Access<T> at, T* sums) const {
    sums[0] = join(sums[0], join(at(x), -at(x)));
  }
};

/// A group is a row.
struct RowSums : Summation<1> {
  static constexpr bool takes_vectors = false;
  const int *row_start, *column;
  const double *value, *x;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size_of(int row) const { return row_start[row + 1] - row_start[row]; }
  KOKKOS_FORCEINLINE_FUNCTION void add(int row, Access<double> at, double* sums) const {
    const std::ptrdiff_t k = row_start[row] + at.i;
    sums[0] += value[k] * x[column[k]];
  }
};

struct Residual : Summation<2> {
  const double* b;
  double* r;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int /*group*/, Access<T> at, T* sums) const {
    const T given = at(b), left = given - at(r);
    at(r, left);
    sums[0] += given * given;
    sums[1] += left * left;
  }
};

struct CgProducts : Summation<products::count> {
  const double *zs, *vs, *rs, *ws;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int /*group*/, Access<T> at, T* sums) const {
    const T z = at(zs), v = at(vs), r = at(rs), w = at(ws);
    const T terms[width]{z * r, z * v, z * w, r * r, r * v, r * w, v * v, v * w, w * w};
    TUISKU_UNROLL
    for (int k = 0; k < width; ++k) sums[k] += terms[k];
  }
};

struct CgUpdate : Elements {
  const double *z, *v;
  double *x, *r, *p, *w;
  const double *sums, *last_curvature;  ///< the second is null in the first step
  double* curvature;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    const CgUpdate c = *this;
    const CgFactors factors(sums, last_curvature != nullptr ? *last_curvature : 0);
    if (piece == 0) *curvature = factors.curvature;
    for_each(piece, [=](auto i) {
      const double direction = c.z[i] - factors.kept * c.p[i], image = c.v[i] - factors.kept * c.w[i];
      c.p[i] = direction;
      c.w[i] = image;
      c.x[i] += factors.step * direction;
      c.r[i] -= factors.step * image;
    });
  }
};

}  // namespace tuisku
