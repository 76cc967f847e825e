// The routines of Kokkos Kernels that Tuisku calls.
#pragma once

#include <Kokkos_Core.hpp>

extern "C" {
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*, const int*,
            const double*, const int*, const double*, double*, const int*);
void sgemm_(const char*, const char*, const int*, const int*, const int*, const float*, const float*, const int*,
            const float*, const int*, const float*, float*, const int*);
}

namespace KokkosBlas {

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
