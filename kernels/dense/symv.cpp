#include "kernels/dense/symv.hpp"

#include "kernels/dense/symv_team.hpp"
#if TUISKU_CPU_SHAPE
#include "kernels/dense/symv_cpu.hpp"
#endif

namespace tuisku {

template <class Real>
SymvVectors<Real> make_symv_vectors(int row_blocks, int column_blocks, Shape shape) {
  const std::size_t size = std::size_t(row_blocks + column_blocks) * tile_order;
  return {zeros<Real>("tuisku::symv::x", size), zeros<Real>("tuisku::symv::y", size), row_blocks,
          zeros<Real>("tuisku::symv::partial", shape == Shape::cpu ? size * (thread_count() - 1) : 0)};
}

template <class Real>
void symv(const Tiles<Real>& tiles, const SymvVectors<Real>& vectors, Shape shape) {
#if TUISKU_CPU_SHAPE
  if (shape == Shape::cpu) return symv_cpu(tiles, vectors);
#endif
  symv_team(tiles, vectors);
}

template <class Real>
void spread(const Array<double>& home, const Array<int>& row_block, const Array<int>& column_block,
            const SymvVectors<Real>& vectors) {
  const Array<Real> x = vectors.x;
  const int columns = vectors.row_blocks;
  Kokkos::deep_copy(x, Real{0});
  Kokkos::parallel_for(
      "tuisku::symv::spread", Range(0, home.size()), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t block = i / tile_order, within = i % tile_order;
        x(row_block(block) * tile_order + within) = x((columns + column_block(block)) * tile_order + within) =
            Real(home(i));
      });
}

template <class Real>
void collect(const SymvVectors<Real>& vectors, const Array<int>& row_block, const Array<int>& column_block,
             const Array<double>& home) {
  const Array<Real> y = vectors.y;
  const int columns = vectors.row_blocks;
  Kokkos::parallel_for(
      "tuisku::symv::collect", Range(0, home.size()), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t block = i / tile_order, within = i % tile_order;
        home(i) = double(y(row_block(block) * tile_order + within)) +
                  y((columns + column_block(block)) * tile_order + within);
      });
}

template SymvVectors<float> make_symv_vectors(int, int, Shape);
template SymvVectors<double> make_symv_vectors(int, int, Shape);
template void symv(const Tiles<float>&, const SymvVectors<float>&, Shape);
template void symv(const Tiles<double>&, const SymvVectors<double>&, Shape);
template void spread(const Array<double>&, const Array<int>&, const Array<int>&, const SymvVectors<float>&);
template void spread(const Array<double>&, const Array<int>&, const Array<int>&, const SymvVectors<double>&);
template void collect(const SymvVectors<float>&, const Array<int>&, const Array<int>&, const Array<double>&);
template void collect(const SymvVectors<double>&, const Array<int>&, const Array<int>&, const Array<double>&);

}  // namespace tuisku
