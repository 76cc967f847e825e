#include "kernels/dense/stream.hpp"

#include "kernels/simd.hpp"
#include "physics/real3.hpp"

namespace tuisku {
namespace {

/// One core keeps more reads in flight on several streams than on one.
double read_streams(const double* a, std::int64_t size) {
  constexpr int streams = 8, lanes = simd_bytes / sizeof(double), ahead = 128;
  const std::int64_t length = size / (streams * lanes) * lanes;
  Simd<double> sums[streams] = {};
  for (std::int64_t i = 0; i < length; i += lanes) {
    TUISKU_UNROLL
    for (int s = 0; s < streams; ++s) {
      __builtin_prefetch(a + s * length + i + ahead);
      sums[s] += load(a + s * length + i);
    }
  }
  double total = 0;
  for (const auto& sum : sums) total += lane_sum(sum);
  for (std::int64_t i = streams * length; i < size; ++i) total += a[i];
  return total;
}

}  // namespace

void stream_copy(const Array<double>& a, const Array<double>& c) {
  Kokkos::parallel_for(
      "tuisku::stream::copy", Range(0, a.size()), KOKKOS_LAMBDA(std::int64_t i) { c(i) = a(i); });
}

void stream_scale(double s, const Array<double>& c, const Array<double>& b) {
  Kokkos::parallel_for(
      "tuisku::stream::scale", Range(0, b.size()), KOKKOS_LAMBDA(std::int64_t i) { b(i) = s * c(i); });
}

void stream_add(const Array<double>& a, const Array<double>& b, const Array<double>& c) {
  Kokkos::parallel_for(
      "tuisku::stream::add", Range(0, a.size()), KOKKOS_LAMBDA(std::int64_t i) { c(i) = a(i) + b(i); });
}

void stream_triad(const Array<double>& b, double s, const Array<double>& c, const Array<double>& a) {
  Kokkos::parallel_for(
      "tuisku::stream::triad", Range(0, a.size()), KOKKOS_LAMBDA(std::int64_t i) { a(i) = b(i) + s * c(i); });
}

double stream_read(const Array<double>& a) {
  const char* label = "tuisku::stream::read";
  const auto size = std::int64_t(a.size());
  double total = 0;
  if (device_is_host) {
    const std::int64_t threads = thread_count();
    Kokkos::parallel_reduce(
        label, HostRange(0, threads),
        [&](std::int64_t t, double& sum) {
          sum += read_streams(a.data() + size * t / threads, size * (t + 1) / threads - size * t / threads);
        },
        total);
  } else {
    Kokkos::parallel_reduce(
        label, Range(0, size), KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += a(i); }, total);
  }
  return total;
}

}  // namespace tuisku
