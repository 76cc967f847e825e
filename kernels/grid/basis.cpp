#include "kernels/grid/basis.hpp"

#include <array>

#if TUISKU_CPU_VARIANT
#include <KokkosBlas2_gemv.hpp>
#endif

namespace tuisku {

#if TUISKU_CPU_VARIANT

using Columns = Kokkos::View<const double**, Kokkos::LayoutLeft, Device, Kokkos::MemoryUnmanaged>;

std::vector<double> project(const Vector& basis, const Vector& x, int count) {
  std::vector<double> h(count);
  if (x.size() > 0) KokkosBlas::gemv("T", 1.0, Columns(basis.data(), x.size(), count), x, 0.0, Vector(h.data(), count));
  return h;
}

void combine(double a, const Vector& basis, const std::vector<double>& h, double b, const Vector& x) {
  const Kokkos::View<const double*> factors(h.data(), h.size());
  if (x.size() > 0) KokkosBlas::gemv("N", a, Columns(basis.data(), x.size(), h.size()), factors, b, x);
}

#else

// Without a vendor's BLAS, Kokkos Kernels' gemv would give each vector to one team. Here a thread has a row.
namespace {

struct Projection {
  using value_type = double[];  // NOLINT(readability-identifier-naming): Kokkos' name
  unsigned value_count;
  const double *basis, *x;
  std::int64_t size;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, double* sums) const {
    const double own = x[i];
    for (unsigned k = 0; k < value_count; ++k) sums[k] += basis[k * size + i] * own;
  }
};

}  // namespace

std::vector<double> project(const Vector& basis, const Vector& x, int count) {
  std::vector<double> h(count);
  const auto size = std::int64_t(x.size());
  if (size > 0)
    Kokkos::parallel_reduce("tuisku::basis::project", Range(0, size),
                            Projection{unsigned(count), basis.data(), x.data(), size},
                            HostSpan<double>(h.data(), count));
  Kokkos::fence();
  return h;
}

// The factors travel with the launch, which spares a copy.
void combine(double a, const Vector& basis, const std::vector<double>& h, double b, const Vector& x) {
  std::array<double, longest_basis> factors{};
  std::copy(h.begin(), h.end(), factors.begin());
  const auto count = int(h.size());
  const auto size = std::int64_t(x.size());
  Kokkos::parallel_for(
      "tuisku::basis::combine", Range(0, size), KOKKOS_LAMBDA(std::int64_t i) {
        double total = 0;
        for (int k = 0; k < count; ++k) total += basis(k * size + i) * factors[k];
        x(i) = a * total + (b == 0 ? 0 : b * x(i));
      });
}

#endif

}  // namespace tuisku
