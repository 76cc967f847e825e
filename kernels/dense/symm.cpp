#include "kernels/dense/symm.hpp"

#include "kernels/dense/gemm.hpp"
#include "physics/real3.hpp"

namespace tuisku {

// The vectors become the rows of X and Y, so that any run of their entries is a matrix without gaps, as a row of tiles
// is. With the stored triangle T, Y = X Tᵀ + X T.
template <class Real>
void symm(const MatrixTiles<Real>& tiles, const Array<double>& x, const Array<double>& y, Array<Real>& work) {
  const std::int64_t order = tiles.order, vectors = std::int64_t(x.size()) / order;
  const std::int64_t blocks = ceil_div<std::int64_t>(order, tile_order), size = vectors * blocks * tile_order;
  reserve(work, 2 * size);
  Real *const in = work.data(), *const out = in + size;
  launch(
      "tuisku::symm::spread", Range(0, size), KOKKOS_LAMBDA(int n) {
        const int entry = n / int(vectors), vector = n % int(vectors);
        in[n] = entry < order ? Real(x(vector * order + entry)) : 0;
        out[n] = 0;
      });
  for (std::int64_t block = 0; block < blocks; ++block) {
    const Real* row = tiles.tile(block * (block + 1) / 2);
    const std::int64_t width = std::min(order, (block + 1) * tile_order), own = vectors * block * tile_order;
    gemm<Real>(Device(), 1, {in, vectors, width}, {row, tile_order, width, Transposed::yes}, 1,
               {out + own, vectors, tile_order});
    gemm<Real>(Device(), 1, {in + own, vectors, tile_order}, {row, tile_order, width}, 1, {out, vectors, width});
  }
  launch(
      "tuisku::symm::collect", Range(0, y.size()),
      KOKKOS_LAMBDA(int n) { y(n) = out[n % int(order) * vectors + n / int(order)]; });
}

template void symm(const MatrixTiles<float>&, const Array<double>&, const Array<double>&, Array<float>&);
template void symm(const MatrixTiles<double>&, const Array<double>&, const Array<double>&, Array<double>&);

}  // namespace tuisku
