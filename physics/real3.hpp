// Triples of numbers, one per axis, and boxes of them.
#pragma once

#include <Kokkos_Macros.hpp>
#include <array>
#include <cmath>
#include <cstdint>

// Full unrolling turns the index arithmetic of short, fixed loops into constants.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define TUISKU_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define TUISKU_UNROLL
#else
#define TUISKU_UNROLL _Pragma("GCC unroll 64")
#endif

namespace tuisku {

inline constexpr double pi = 3.14159265358979323846;

template <class T>
using Triple = std::array<T, 3>;
using Int3 = Triple<int>;
using Real3 = Triple<double>;

constexpr int next_axis(int axis) { return axis == 2 ? 0 : axis + 1; }
constexpr int previous_axis(int axis) { return axis == 0 ? 2 : axis - 1; }

// Element by element. Either side may hold vectors with a particle in each lane.
template <class A, class B>
constexpr auto operator+(const Triple<A>& a, const Triple<B>& b) {
  return Triple<decltype(a[0] + b[0])>{a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
template <class A, class B>
constexpr auto operator-(const Triple<A>& a, const Triple<B>& b) {
  return Triple<decltype(a[0] - b[0])>{a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
template <class A, class B>
constexpr auto operator*(const Triple<A>& a, const Triple<B>& b) {
  return Triple<decltype(a[0] * b[0])>{a[0] * b[0], a[1] * b[1], a[2] * b[2]};
}
template <class T>
constexpr Triple<T> operator*(double s, const Triple<T>& a) {
  return {s * a[0], s * a[1], s * a[2]};
}
constexpr Real3 operator/(const Real3& a, const Real3& b) { return {a[0] / b[0], a[1] / b[1], a[2] / b[2]}; }
template <class A = double, class B = double>
constexpr auto dot(const Triple<A>& a, const Triple<B>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
template <class T = double, class B = double>
constexpr Triple<T> cross(const Triple<T>& a, const Triple<B>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
KOKKOS_INLINE_FUNCTION double norm(const Real3& a) { return std::sqrt(dot(a, a)); }
/// Of the magnitudes.
inline double largest(const Real3& a) { return std::fmax(std::abs(a[0]), std::fmax(std::abs(a[1]), std::abs(a[2]))); }
KOKKOS_INLINE_FUNCTION Real3 unit(const Real3& a) { return (1 / norm(a)) * a; }

constexpr Real3 to_real(const Int3& a) { return {double(a[0]), double(a[1]), double(a[2])}; }
/// The cell that holds a position with no negative coordinate.
constexpr Int3 cell_of(const Real3& x) { return {int(x[0]), int(x[1]), int(x[2])}; }
constexpr std::int64_t product(const Int3& a) { return std::int64_t{a[0]} * a[1] * a[2]; }

/// The n-th point of a box of the given extents, x running fastest.
constexpr Int3 unravel(std::int64_t n, const Int3& extent) {
  return {int(n % extent[0]), int(n / extent[0] % extent[1]), int(n / extent[0] / extent[1])};
}
constexpr std::int64_t ravel(const Int3& at, const Int3& extent) {
  return at[0] + extent[0] * (at[1] + std::int64_t{extent[1]} * at[2]);
}

template <class T>
constexpr T ceil_div(T a, T b) {
  return (a + b - 1) / b;
}
constexpr int wrap(int i, int period) { return (i % period + period) % period; }

/// The indices low ≤ i < high.
struct Box {
  Int3 low, high;

  [[nodiscard]] constexpr Int3 extent() const { return {high[0] - low[0], high[1] - low[1], high[2] - low[2]}; }
  [[nodiscard]] constexpr bool empty() const { return high[0] <= low[0] || high[1] <= low[1] || high[2] <= low[2]; }
  [[nodiscard]] constexpr std::int64_t size() const { return empty() ? 0 : product(extent()); }
  [[nodiscard]] constexpr bool contains(const Int3& i) const {
    return i[0] >= low[0] && i[0] < high[0] && i[1] >= low[1] && i[1] < high[1] && i[2] >= low[2] && i[2] < high[2];
  }
  [[nodiscard]] constexpr Int3 operator[](std::int64_t n) const {
    const Int3 i = unravel(n, extent());
    return {low[0] + i[0], low[1] + i[1], low[2] + i[2]};
  }
};

/// Calls visit(index) for each index of a box, on the host.
template <class Visit>
void for_each_index(const Box& box, Visit visit) {
  for (int k = box.low[2]; k < box.high[2]; ++k)
    for (int j = box.low[1]; j < box.high[1]; ++j)
      for (int i = box.low[0]; i < box.high[0]; ++i) visit(Int3{i, j, k});
}

}  // namespace tuisku
