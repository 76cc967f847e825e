#include "kernels/dense/stream.hpp"

#include "kernels/dense/long_loops.hpp"
#include "kernels/simd.hpp"
#include "physics/real3.hpp"

namespace tuisku {

#if TUISKU_CPU_VARIANT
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
#endif

void stream_copy(const Array<double>& a, const Array<double>& c) {
  long_for(
      "tuisku::stream::copy", a.size(), KOKKOS_LAMBDA(std::int64_t i) { c(i) = a(i); });
}

void stream_scale(double s, const Array<double>& c, const Array<double>& b) {
  long_for(
      "tuisku::stream::scale", b.size(), KOKKOS_LAMBDA(std::int64_t i) { b(i) = s * c(i); });
}

void stream_add(const Array<double>& a, const Array<double>& b, const Array<double>& c) {
  long_for(
      "tuisku::stream::add", a.size(), KOKKOS_LAMBDA(std::int64_t i) { c(i) = a(i) + b(i); });
}

void stream_triad(const Array<double>& b, double s, const Array<double>& c, const Array<double>& a) {
  long_for(
      "tuisku::stream::triad", a.size(), KOKKOS_LAMBDA(std::int64_t i) { a(i) = b(i) + s * c(i); });
}

double stream_read(const Array<double>& a) {
  const char* label = "tuisku::stream::read";
  const auto size = std::int64_t(a.size());
#if TUISKU_CPU_VARIANT
  const std::int64_t threads = thread_count();
  double total = 0;
  Kokkos::parallel_reduce(
      label, HostRange(0, threads),
      [&](std::int64_t t, double& sum) {
        sum += read_streams(a.data() + size * t / threads, size * (t + 1) / threads - size * t / threads);
      },
      total);
  return total;
#else
  return long_sum<double>(label, a.data(), size);
#endif
}

}  // namespace tuisku
