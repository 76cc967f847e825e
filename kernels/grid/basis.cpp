#include "kernels/grid/basis.hpp"

#include <array>

#include "kernels/summation.hpp"

namespace tuisku {
namespace {

/// So many vectors are read side by side.
constexpr int side_by_side = 8;

/// A group has the products with that many, and d·d.
struct Projection : Summation<side_by_side + 1> {
  const double *basis, *x;
  int count;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(int group, Access<T> at, T* sums) const {
    const auto vector = [&](std::ptrdiff_t n) { return at(basis + n * size); };
    const T difference = at(x) - vector(count - 1);
    TUISKU_UNROLL
    for (int k = 0; k < side_by_side; ++k)
      if (const int n = group * side_by_side + k; n < count) sums[k] += vector(n) * difference;
    sums[side_by_side] += difference * difference;
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(int group, const double* sums) const {
    TUISKU_UNROLL
    for (int k = 0; k < side_by_side; ++k)
      if (const int n = group * side_by_side + k; n < count) outlet.put(n, sums[k]);
    if (group == 0) outlet.put(count, sums[side_by_side]);
  }
};

/// The factors travel with the launch, which spares a copy.
struct BasisCombination : Elements {
  std::array<double, longest_basis> factors;
  int count;
  const double* basis;
  double b;
  double* x;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    TUISKU_UNROLL
    for (int first = 0; first < longest_basis; first += side_by_side)
      if (first < count) add_vectors(piece, first, first == 0 ? b : 1);
  }

  /// Past the last vector it reads that again, for a factor of zero.
  KOKKOS_FORCEINLINE_FUNCTION void add_vectors(int piece, int first, double kept) const {
    const double* vectors[side_by_side];
    double times[side_by_side];
    TUISKU_UNROLL
    for (int k = 0; k < side_by_side; ++k) {
      vectors[k] = basis + std::ptrdiff_t{size} * std::min(first + k, count - 1);
      times[k] = factors[first + k];
    }
    double* const result = x;
    for_each(piece, [=](auto i) {
      const double old = result[i];
      double total = kept == 0 ? 0 : kept * old;
      TUISKU_UNROLL
      for (int k = 0; k < side_by_side; ++k) total += times[k] * vectors[k][i];
      result[i] = total;
    });
  }
};

}  // namespace

void project_difference(const Vector& basis, const Vector& x, int count, Outlet<double> outlet) {
  const Projection task{{int(x.size()), outlet, ceil_div(count, side_by_side)}, basis.data(), x.data(), count};
  launch_sum("tuisku::basis::project", task);
}

void combine(double a, const Vector& basis, const std::vector<double>& h, double b, const Vector& x) {
  BasisCombination task{{int(x.size())}, {}, int(h.size()), basis.data(), b, x.data()};
  std::transform(h.begin(), h.end(), task.factors.begin(), [a](double factor) { return a * factor; });
  for_each_piece("tuisku::basis::combine", task.pieces(), task);
}

}  // namespace tuisku
