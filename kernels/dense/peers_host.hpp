// The host's BLAS and LAPACK as peers. They cannot read a GPU's memory, so there they offer nothing.
#pragma once

#include "kernels/dense/lapack.hpp"
#include "kernels/dense/peers.hpp"

namespace tuisku {

template <class Real>
std::vector<SymvPeer<Real>> library_symvs() {
  const auto on = [](const char* triangle) {
    return [=](const Array<Real>& matrix, const Array<Real>& x, const Array<Real>& y) {
      const int n = int(x.size()), step = 1;
      const Real one = 1, zero = 0;
      if constexpr (std::is_same_v<Real, double>)
        dsymv_(triangle, &n, &one, matrix.data(), &n, x.data(), &step, &zero, y.data(), &step, 1);
      else
        ssymv_(triangle, &n, &one, matrix.data(), &n, x.data(), &step, &zero, y.data(), &step, 1);
    };
  };
  if (!device_is_host) return {};
  return {{"blas", on("L")}, {"blas_upper", on("U")}};
}

inline std::vector<InversePeer> library_inverses() {
  const auto invert = [](const Array<double>& matrix, int n) {
    int info = 0;
    dpotrf_("L", &n, matrix.data(), &n, &info, 1);
    dpotri_("L", &n, matrix.data(), &n, &info, 1);
  };
  if (!device_is_host) return {};
  return {{"lapack", invert}};
}

}  // namespace tuisku
