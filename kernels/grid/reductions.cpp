#include "kernels/grid/reductions.hpp"

#include "kernels/simd.hpp"
#include "physics/real3.hpp"

namespace tuisku {
namespace {

/// Reads and writes one element, or a vector of them.
template <class T>
struct Access {
  std::int64_t i;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(const double* values) const {
    if constexpr (std::is_same_v<T, double>)
      return values[i];
    else
      return load(values + i);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(double* values, T value) const {
    if constexpr (std::is_same_v<T, double>)
      values[i] = value;
    else
      store(values + i, value);
  }
};

/// Adds up the N terms that terms(access) returns. A host's thread takes a run of whole vectors, since compilers
/// leave a sum of doubles scalar.
template <int N, class Terms>
struct Summation {
  using value_type = double[];  // NOLINT(readability-identifier-naming): Kokkos' name
  unsigned value_count = N;
  Terms terms;
  std::int64_t size, pieces;

  template <class T, class DepositKind>
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t i, DepositKind& sums) const {
    const auto values = terms(Access<T>{i});
    TUISKU_UNROLL
    for (int k = 0; k < N; ++k) sums[k] += values[k];
  }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t piece, double* sums) const {
#if TUISKU_CPU_VARIANT
    constexpr int lanes = simd_bytes / sizeof(double);
    const Summation own = *this;
    const std::int64_t end = size * (piece + 1) / pieces;
    std::int64_t i = size * piece / pieces;
    Simd<double> in_lanes[N] = {};
    for (; i + lanes <= end; i += lanes) own.template add<Simd<double>>(i, in_lanes);
    for (int k = 0; k < N; ++k) sums[k] += lane_sum(in_lanes[k]);
    for (; i < end; ++i) add<double>(i, sums);
#else
    add<double>(piece, sums);
#endif
  }
};

template <int N, class Terms>
std::array<double, N> sum_over(const char* label, std::int64_t size, const Terms& terms) {
  std::array<double, N> sums{};
  const std::int64_t pieces = device_is_host ? thread_count() : size;
  if (size > 0)
    Kokkos::parallel_reduce(label, Range(0, pieces), Summation<N, Terms>{N, terms, size, pieces},
                            HostSpan<double>(sums.data(), N));
  Kokkos::fence();
  return sums;
}

/// Kahan's sum: `excess` is what rounding has added to `total`.
template <class T>
struct Compensated {
  T total{}, excess{};

  KOKKOS_FORCEINLINE_FUNCTION void add(T value) {
    const T term = value - excess, next = total + term;
    excess = (next - total) - term;
    total = next;
  }
};

struct Dot {
  const double *x, *y;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Access<T> at) const {
    return std::array<T, 1>{at(x) * at(y)};
  }
};

struct Residual {
  const double* b;
  double* r;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Access<T> at) const {
    const T given = at(b), left = given - at(r);
    at(r, left);
    return std::array<T, 2>{given * given, left * left};
  }
};

struct CgProducts {
  const double *zs, *vs, *rs, *ws;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Access<T> at) const {
    const T z = at(zs), v = at(vs), r = at(rs), w = at(ws);
    return std::array<T, products::count>{z * r, z * v, z * w, r * r, r * v, r * w, v * v, v * w, w * w};
  }
};

}  // namespace

double dot(const Vector& x, const Vector& y) {
  return sum_over<1>("tuisku::algebra::dot", x.size(), Dot{x.data(), y.data()})[0];
}

// A GPU adds the pieces in a tree, which needs no compensation.
double compensated_sum(const Vector& x) {
  const std::int64_t size = x.size(), pieces = device_is_host ? thread_count() : size;
  const double* values = x.data();
  double result = 0;
  if (size == 0) return result;
  Kokkos::parallel_reduce(
      "tuisku::algebra::compensated_sum", Range(0, pieces),
      KOKKOS_LAMBDA(std::int64_t piece, double& total) {
#if TUISKU_CPU_VARIANT
        constexpr int lanes = simd_bytes / sizeof(double);
        const std::int64_t end = size * (piece + 1) / pieces;
        std::int64_t i = size * piece / pieces;
        Compensated<Simd<double>> in_lanes;
        for (; i + lanes <= end; i += lanes) in_lanes.add(load(values + i));
        Compensated<double> rest;
        for (; i < end; ++i) rest.add(values[i]);
        total += lane_sum(in_lanes.total) + (rest.total - lane_sum(in_lanes.excess));
#else
        total += values[piece];
#endif
      },
      result);
  return result;
}

std::array<double, 2> form_residual(const Vector& b, const Vector& r) {
  return sum_over<2>("tuisku::krylov::residual", r.size(), Residual{b.data(), r.data()});
}

std::array<double, products::count> cg_products(const CgVectors& vectors) {
  return sum_over<products::count>("tuisku::krylov::products", vectors.r.size(),
                                   CgProducts{vectors.z.data(), vectors.v.data(), vectors.r.data(), vectors.w.data()});
}

void cg_update(const CgVectors& vectors, double kept, double step) {
  const double *z = vectors.z.data(), *v = vectors.v.data();
  double *x = vectors.x.data(), *r = vectors.r.data(), *p = vectors.p.data(), *w = vectors.w.data();
  Kokkos::parallel_for(
      "tuisku::krylov::update", Range(0, vectors.r.size()), KOKKOS_LAMBDA(std::int64_t i) {
        const double direction = z[i] - kept * p[i], image = v[i] - kept * w[i];
        p[i] = direction;
        w[i] = image;
        x[i] += step * direction;
        r[i] -= step * image;
      });
}

}  // namespace tuisku
