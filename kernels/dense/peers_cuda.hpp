// cuBLAS and cuSOLVER as peers. A call that fails leaves a wrong answer, which the benchmark's check reports.
#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

#include "kernels/dense/peers.hpp"

namespace tuisku {

template <class Real>
std::vector<SymvPeer<Real>> library_symvs() {
  const auto with = [](cublasAtomicsMode_t atomics) {
    cublasHandle_t raw = nullptr;
    cublasCreate(&raw);
    cublasSetAtomicsMode(raw, atomics);
    const std::shared_ptr<cublasContext> handle(raw, cublasDestroy);
    return [=](const Array<Real>& matrix, const Array<Real>& x, const Array<Real>& y) {
      const int n = int(x.size());
      const Real one = 1, zero = 0;
      if constexpr (std::is_same_v<Real, double>)
        cublasDsymv(handle.get(), CUBLAS_FILL_MODE_LOWER, n, &one, matrix.data(), n, x.data(), 1, &zero, y.data(), 1);
      else
        cublasSsymv(handle.get(), CUBLAS_FILL_MODE_LOWER, n, &one, matrix.data(), n, x.data(), 1, &zero, y.data(), 1);
    };
  };
  return {{"blas", with(CUBLAS_ATOMICS_NOT_ALLOWED)}, {"blas_atomics", with(CUBLAS_ATOMICS_ALLOWED)}};
}

inline std::vector<InversePeer> library_inverses() {
  cusolverDnHandle_t raw = nullptr;
  cusolverDnCreate(&raw);
  const std::shared_ptr<cusolverDnContext> handle(raw, cusolverDnDestroy);
  const auto invert = [=](const Array<double>& matrix, int n) {
    constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    int to_factor = 0, to_invert = 0;
    cusolverDnDpotrf_bufferSize(handle.get(), lower, n, matrix.data(), n, &to_factor);
    cusolverDnDpotri_bufferSize(handle.get(), lower, n, matrix.data(), n, &to_invert);
    const Array<double> work = allocate<double>("tuisku::bench::work", std::max(to_factor, to_invert));
    const Array<int> info = allocate<int>("tuisku::bench::info", 1);
    cusolverDnDpotrf(handle.get(), lower, n, matrix.data(), n, work.data(), to_factor, info.data());
    cusolverDnDpotri(handle.get(), lower, n, matrix.data(), n, work.data(), to_invert, info.data());
    Kokkos::fence();
  };
  return {{"cusolver", invert}};
}

}  // namespace tuisku
