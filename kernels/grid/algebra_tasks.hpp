// The tasks behind algebra.hpp.
#pragma once

#include <cmath>

#include "kernels/launch.hpp"
#include "physics/real3.hpp"

namespace tuisku {

/// y = a d x + b y, where a null d or x counts as one.
struct Combination : Elements {
  double a;
  const double *d, *x;
  double b;
  double* y;
  const double* factor = nullptr;  ///< on a

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    const Combination c = *this;
    const double times = factor != nullptr ? a * *factor : a;
    const auto add = [&](auto term) {
      if (c.b == 0)
        for_each(piece, [=](auto i) { c.y[i] = term(i); });
      else
        for_each(piece, [=](auto i) { c.y[i] = term(i) + c.b * c.y[i]; });
    };
    if (x == nullptr || a == 0)
      add([=](auto) { return times; });
    else if (d == nullptr)
      add([=](auto i) { return times * c.x[i]; });
    else
      add([=](auto i) { return times * c.d[i] * c.x[i]; });
  }
};

struct Conversion : Elements {
  double a;
  const float* x;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    const Conversion c = *this;
    for_each(piece, [=](auto i) { c.y[i] = c.a * c.x[i]; });
  }
};

struct SquareRoot : Elements {
  double* x;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    double* const values = x;
    for_each(piece, [=](auto i) { values[i] = std::sqrt(values[i]); });
  }
};

struct Upload {
  static constexpr int most = 10;
  int count;
  double* to;
  double values[most];

  [[nodiscard]] KOKKOS_INLINE_FUNCTION static int pieces() { return 1; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int /*piece*/) const {
    TUISKU_UNROLL
    for (int n = 0; n < most; ++n)
      if (n < count) to[n] = values[n];
  }
};

struct SparseProduct {
  static constexpr int run = device_is_host ? 256 : 1;
  int count;
  const int *row_start, *column, *rows;
  const double *value, *x;
  double a, b;
  double* y;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int pieces() const { return (count + run - 1) / run; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    for (int row = piece * run; row < std::min(count, (piece + 1) * run); ++row) {
      double total = 0;
      for (int k = row_start[row], end = row_start[row + 1]; k < end; ++k) total += value[k] * x[column[k]];
      double& result = y[rows != nullptr ? rows[row] : row];
      result = a * total + (b == 0 ? 0 : b * result);
    }
  }
};

struct DenseProduct : Elements {
  int columns;
  const double *matrix, *x;
  double a, b;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    const DenseProduct c = *this;
    for (std::ptrdiff_t k = 0; k < columns; ++k) {
      const double factor = a * x[k], kept = k == 0 ? b : 1;
      for_each(piece, [=](auto i) { c.y[i] = factor * c.matrix[k * c.size + i] + (kept == 0 ? 0 : kept * c.y[i]); });
    }
  }
};

}  // namespace tuisku
