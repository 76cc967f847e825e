#include "kernels/dense/peers.hpp"

#include <KokkosBlas2_gemv.hpp>

#include "kernels/dense/lapack.hpp"

namespace tuisku {
namespace {

template <class Real>
SymvPeer<Real> host_symv(const std::string& variant, const char* triangle) {
  return {variant, [=](const Array<Real>& matrix, const Array<Real>& x, const Array<Real>& y) {
            const int n = int(x.size()), step = 1;
            const Real one = 1, zero = 0;
            if constexpr (std::is_same_v<Real, double>)
              dsymv_(triangle, &n, &one, matrix.data(), &n, x.data(), &step, &zero, y.data(), &step, 1);
            else
              ssymv_(triangle, &n, &one, matrix.data(), &n, x.data(), &step, &zero, y.data(), &step, 1);
          }};
}

template <class Real>
void full_gemv(const Array<Real>& matrix, const Array<Real>& x, const Array<Real>& y) {
  using Full = Kokkos::View<const Real**, Kokkos::LayoutLeft, Device, Kokkos::MemoryUnmanaged>;
  KokkosBlas::gemv("T", Real{1}, Full(matrix.data(), x.size(), x.size()), x, Real{0}, y);
}

}  // namespace

template <class Real>
std::vector<SymvPeer<Real>> symv_peers() {
  std::vector<SymvPeer<Real>> peers;
  if (device_is_host) peers = {host_symv<Real>("blas", "L"), host_symv<Real>("blas_upper", "U")};
  peers.push_back({"gemv", full_gemv<Real>});
  return peers;
}

template std::vector<SymvPeer<float>> symv_peers();
template std::vector<SymvPeer<double>> symv_peers();

}  // namespace tuisku
