// The routines of Kokkos Kernels that Tuisku calls, as plain kernels. As there, a factor of zero keeps an array unread.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>

extern "C" {
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*, const int*,
            const double*, const int*, const double*, double*, const int*);
void sgemm_(const char*, const char*, const int*, const int*, const int*, const float*, const float*, const int*,
            const float*, const int*, const float*, float*, const int*);
}

namespace KokkosBlas {

/// y = a term(i) + b y
template <class Y, class Term>
void update(const char* label, double a, Term term, double b, const Y& y) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::Cuda>(0, y.size()),
                       [=](std::int64_t i) { y(i) = (a == 0 ? 0 : a * term(i)) + (b == 0 ? 0 : b * y(i)); });
}

template <class V>
void axpby(double a, const V& x, double b, const V& y) {
  if (x.size() != y.size()) emulator::fail("axpby's vectors differ in size");
  update("KokkosBlas::axpby", a, x, b, y);
}

template <class V>
void scal(const V& y, double a, const V& x) {
  axpby(a, x, 0, y);
}

template <class V>
void mult(double b, const V& y, double a, const V& d, const V& x) {
  const auto product = [=](std::int64_t i) { return d(i) * x(i); };
  update("KokkosBlas::mult", a, product, b, y);
}

template <class V>
double sum(const V& x) {
  double total = 0;
  Kokkos::parallel_reduce(
      "KokkosBlas::sum", Kokkos::RangePolicy<Kokkos::Cuda>(0, x.size()), [=](std::int64_t i, double& s) { s += x(i); },
      total);
  return total;
}

template <class V>
double nrminf(const V& x) {
  std::vector<double> values(x.size());
  Kokkos::deep_copy(Kokkos::View<double*, Kokkos::HostSpace>(values.data(), values.size()), x);
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

/// By the host's BLAS, in its turn on the stream.
template <class T, class A, class B, class C>
void gemm(const Kokkos::Cuda& space, const char* ta, const char* tb, T alpha, const A& a, const B& b, T beta,
          const C& c) {
  Kokkos::Profiling::pushRegion("KokkosBlas::gemm");
  const int m = int(c.rows), n = int(c.columns), k = int(*ta == 'N' ? a.columns : a.rows);
  const int lda = int(a.rows), ldb = int(b.rows);
  if (a.size() != c.rows * k || b.size() != c.columns * k) emulator::fail("gemm's matrices do not fit");
  space.cuda_stream()->emplace_back([=, a = a.reach(), b = b.reach(), c = c.reach()] {
    if constexpr (std::is_same_v<T, double>)
      dgemm_(ta, tb, &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &m);
    else
      sgemm_(ta, tb, &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &m);
  });
  Kokkos::Profiling::popRegion();
}

template <class T, class A, class V>
void gemv(const char* ta, T alpha, const A& a, const V& x, T beta, const V& y) {
  gemm(Kokkos::Cuda(), ta, "N", alpha, a, x, beta, y);
}

}  // namespace KokkosBlas

namespace KokkosSparse {

template <class T, class Index, class...>
struct CrsMatrix {
  Kokkos::View<T*> value;
  Kokkos::View<Index*> row_start, column;

  CrsMatrix(const char*, int, int, int, const Kokkos::View<T*>& value, const Kokkos::View<Index*>& row_start,
            const Kokkos::View<Index*>& column)
      : value(value), row_start(row_start), column(column) {}
};

template <class Matrix, class V>
void spmv(const char*, double a, const Matrix& matrix, const V& x, double b, const V& y) {
  const auto row = [=](std::int64_t i) {
    double total = 0;
    for (int k = matrix.row_start(i); k < matrix.row_start(i + 1); ++k) total += matrix.value(k) * x(matrix.column(k));
    return total;
  };
  KokkosBlas::update("KokkosSparse::spmv", a, row, b, y);
}

}  // namespace KokkosSparse
