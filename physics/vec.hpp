// Vec: one lane per axis and a spare one, so that a particle's three components share each instruction.
#pragma once

#include "physics/real3.hpp"

namespace tuisku {

#if defined(__CUDACC__) || defined(__HIPCC__) || defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_SYCL)

// A GPU thread has scalar registers, and nvcc has no vector types in device code.
struct Vec {
  double lane[4];
  constexpr double operator[](int i) const { return lane[i]; }
};
constexpr Vec operator*(Vec a, Vec b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}; }
constexpr Vec& operator+=(Vec& a, Vec b) { return a = {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}; }
constexpr Vec operator*(double s, Vec a) { return {s * a[0], s * a[1], s * a[2], s * a[3]}; }

#else

using Vec = double __attribute__((vector_size(32)));

#endif

KOKKOS_FORCEINLINE_FUNCTION Vec to_vec(const Real3& a, double spare) { return Vec{a[0], a[1], a[2], spare}; }
/// Each lane takes the value of the next axis, or of the previous one.
KOKKOS_FORCEINLINE_FUNCTION Vec next(Vec a) { return Vec{a[1], a[2], a[0], a[3]}; }
KOKKOS_FORCEINLINE_FUNCTION Vec previous(Vec a) { return Vec{a[2], a[0], a[1], a[3]}; }

}  // namespace tuisku
