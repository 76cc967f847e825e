// The libraries' routines that the benchmarks set Tuisku's beside. Matrices are whole and column-major.
#pragma once

#include <functional>

#include "kernels/arrays.hpp"

namespace tuisku {

template <class Real>
struct SymvPeer {
  std::string variant;
  std::function<void(const Array<Real>& matrix, const Array<Real>& x, const Array<Real>& y)> multiply;
};

/// The BLAS's SYMV in each of its modes, the first on the lower triangle, and Kokkos Kernels' gemv.
template <class Real>
std::vector<SymvPeer<Real>> symv_peers();

struct InversePeer {
  std::string variant;
  /// Replaces the lower triangle by that of the inverse, through the Cholesky factor.
  std::function<void(const Array<double>& matrix, int order)> invert;
};

std::vector<InversePeer> inverse_peers();

}  // namespace tuisku
