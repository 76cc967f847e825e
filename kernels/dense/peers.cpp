#include "kernels/dense/peers.hpp"

#include <KokkosBlas2_gemv.hpp>

#if defined(TUISKU_HAVE_CUBLAS)
#include "kernels/dense/peers_cuda.hpp"
#elif defined(TUISKU_HAVE_ROCBLAS)
#include "kernels/dense/peers_rocm.hpp"
#else
#include "kernels/dense/peers_host.hpp"
#endif

namespace tuisku {
namespace {

template <class Real>
void full_gemv(const Array<Real>& matrix, const Array<Real>& x, const Array<Real>& y) {
  using Full = Kokkos::View<const Real**, Kokkos::LayoutLeft, Device, Kokkos::MemoryUnmanaged>;
  KokkosBlas::gemv("T", Real{1}, Full(matrix.data(), x.size(), x.size()), x, Real{0}, y);
}

}  // namespace

template <class Real>
std::vector<SymvPeer<Real>> symv_peers() {
  std::vector<SymvPeer<Real>> peers = library_symvs<Real>();
  peers.push_back({"gemv", full_gemv<Real>});
  return peers;
}

std::vector<InversePeer> inverse_peers() { return library_inverses(); }

template std::vector<SymvPeer<float>> symv_peers();
template std::vector<SymvPeer<double>> symv_peers();

}  // namespace tuisku
