// rocBLAS and rocSOLVER as peers. A call that fails leaves a wrong answer, which the benchmark's check reports.
#pragma once

#include <rocblas/rocblas.h>
#include <rocsolver/rocsolver.h>

#include "kernels/dense/peers.hpp"

namespace tuisku {

inline auto make_rocblas_handle(rocblas_atomics_mode atomics) {
  rocblas_handle raw = nullptr;
  rocblas_create_handle(&raw);
  rocblas_set_atomics_mode(raw, atomics);
  return std::shared_ptr<std::remove_pointer_t<rocblas_handle>>(raw, rocblas_destroy_handle);
}

template <class Real>
std::vector<SymvPeer<Real>> library_symvs() {
  const auto with = [](rocblas_atomics_mode atomics) {
    return
        [handle = make_rocblas_handle(atomics)](const Array<Real>& matrix, const Array<Real>& x, const Array<Real>& y) {
          const int n = int(x.size());
          const Real one = 1, zero = 0;
          if constexpr (std::is_same_v<Real, double>)
            rocblas_dsymv(handle.get(), rocblas_fill_lower, n, &one, matrix.data(), n, x.data(), 1, &zero, y.data(), 1);
          else
            rocblas_ssymv(handle.get(), rocblas_fill_lower, n, &one, matrix.data(), n, x.data(), 1, &zero, y.data(), 1);
        };
  };
  return {{"blas", with(rocblas_atomics_not_allowed)}, {"blas_atomics", with(rocblas_atomics_allowed)}};
}

inline std::vector<InversePeer> library_inverses() {
  const auto invert = [handle = make_rocblas_handle(rocblas_atomics_allowed)](const Array<double>& matrix, int n) {
    const Array<int> info = allocate<int>("tuisku::bench::info", 1);
    rocsolver_dpotrf(handle.get(), rocblas_fill_lower, n, matrix.data(), n, info.data());
    rocsolver_dpotri(handle.get(), rocblas_fill_lower, n, matrix.data(), n, info.data());
    Kokkos::fence();
  };
  return {{"rocsolver", invert}};
}

}  // namespace tuisku
