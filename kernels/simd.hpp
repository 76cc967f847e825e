// The host's widest vector, for the kernels' cpu variants.
#pragma once

#include <cstring>
#include <utility>

namespace tuisku {

#if defined(__AVX512F__)
inline constexpr int simd_bytes = 64;
#elif defined(__AVX__)
inline constexpr int simd_bytes = 32;
#else
inline constexpr int simd_bytes = 16;
#endif

template <class Real, int Bytes>
struct SimdOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores the attribute on an alias of a dependent type
  typedef Real Type __attribute__((vector_size(Bytes)));
};
template <class Real, int Bytes = simd_bytes>
using Simd = typename SimdOf<Real, Bytes>::Type;

template <class Real>
Simd<Real> load(const Real* from) {
  Simd<Real> v;
  std::memcpy(&v, from, sizeof v);
  return v;
}

template <class Real, class V>
void store(Real* to, V v) {
  std::memcpy(to, &v, sizeof v);
}

/// Adds the two halves until one lane is left.
template <class V>
auto lane_sum(V v) {
  using Real = decltype(+v[0]);
  if constexpr (sizeof(V) == 2 * sizeof(Real)) {
    return v[0] + v[1];
  } else {
    Simd<Real, sizeof(V) / 2> halves[2];
    std::memcpy(halves, &v, sizeof v);
    return lane_sum(halves[0] + halves[1]);
  }
}

}  // namespace tuisku
