// The matrix product of Kokkos Kernels, which is the vendor's where that was built with one.
#pragma once

#include "kernels/portability.hpp"

namespace tuisku {

enum class Transposed : bool { no, yes };

/// Column-major, without gaps. It enters a product as it is stored, or transposed.
template <class Real>
struct Matrix {
  Real* values;
  std::int64_t rows, columns;
  Transposed transposed = Transposed::no;
};

/// Queues c = alpha · a b + beta · c.
template <class Real>
void gemm(const Device& queue, Real alpha, Matrix<const Real> a, Matrix<const Real> b, Real beta, Matrix<Real> c);

}  // namespace tuisku
