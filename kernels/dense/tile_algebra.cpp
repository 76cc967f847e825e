#include "kernels/dense/tile_algebra.hpp"

#include "kernels/dense/lapack.hpp"
#include "kernels/dense/long_loops.hpp"
#if TUISKU_CPU_VARIANT
#include "kernels/dense/tile_product_cpu.hpp"
#endif

namespace tuisku {
namespace {

template <class T>
using FlatTile = Kokkos::View<T*, Device, Kokkos::MemoryUnmanaged>;

/// Calls visit(offset, i, j) for each stored element, with its row and column in the whole matrix.
template <class Visit>
void for_each_element(const char* label, const Array<TileIndex>& index, Visit visit) {
  long_for(
      label, std::int64_t(index.size()) * tile_size, KOKKOS_LAMBDA(std::int64_t n) {
        const TileIndex at = index(n / tile_size);
        visit(n, std::int64_t{at.row} * tile_order + n % tile_order,
              std::int64_t{at.column} * tile_order + n / tile_order % tile_order);
      });
}

}  // namespace

void tile_product(const Device& queue, double alpha, const double* a, Transposed ta, const double* b, Transposed tb,
                  double beta, double* c, int count, [[maybe_unused]] TileShapes shapes) {
  if (count == 0) return;
#if TUISKU_CPU_VARIANT
  // A build with short vectors leaves it to the BLAS, which finds longer ones when it runs.
  if (simd_bytes >= 32 && tb == Transposed::no)
    return TileProduct<Transposed::no>(alpha, beta, shapes)(a, ta, b, c, count);
  if (simd_bytes >= 32) return TileProduct<Transposed::yes>(alpha, beta, shapes)(a, ta, b, c, count);
#endif
  const std::int64_t width = std::int64_t{count} * tile_order;
  gemm<double>(queue, alpha, {a, tile_order, tile_order, ta}, {b, tile_order, width, tb}, beta, {c, tile_order, width});
}

void copy_tile(const Device& queue, const double* from, double* to) {
  deep_copy_in_turn(queue, FlatTile<double>(to, tile_size), FlatTile<const double>(from, tile_size));
}

int invert_cholesky_factor(const Device& queue, const double* tile, double* inverse) {
  std::vector<double> factor(tile_size);
  const HostSpan<double> on_host(factor.data(), tile_size);
  deep_copy_in_turn(queue, on_host, FlatTile<const double>(tile, tile_size));
  wait_for(queue);
  int info = 0;
  dpotrf_("L", &tile_order, factor.data(), &tile_order, &info, 1);
  if (info != 0) return info - 1;
  dtrtri_("L", "N", &tile_order, factor.data(), &tile_order, &info, 1, 1);
  for (std::ptrdiff_t j = 1; j < tile_order; ++j) std::fill_n(factor.begin() + j * tile_order, j, 0.0);
  deep_copy_in_turn(queue, FlatTile<double>(inverse, tile_size), on_host);
  wait_for(queue);
  return -1;
}

void overlap(int count, const std::function<void(int)>& products, const std::function<void()>& urgent) {
  if (!device_is_host) {
    for (int n = 0; n < count; ++n) products(n);
    urgent();
    return wait_for_device();
  }
  // The last rows are the longest, so they start first. Only the main thread may call MPI.
#pragma omp parallel num_threads(thread_count())
  {
#pragma omp master
    urgent();
#pragma omp for schedule(dynamic)
    for (int n = count - 1; n >= 0; --n) products(n);
  }
}

void fill_potential_matrix(const MatrixTiles<double>& tiles, const Array<SurfacePoint>& points, int row_blocks,
                           const Green& green) {
  for_each_element(
      "tuisku::capacitance::fill", tiles.index, KOKKOS_LAMBDA(std::int64_t n, std::int64_t i, std::int64_t j) {
        const TileIndex at = tiles.index(n / tile_size);
        const SurfacePoint &p = points(std::int64_t{at.local_row} * tile_order + i % tile_order),
                           &q = points(std::int64_t{row_blocks + at.local_column} * tile_order + j % tile_order);
        if (i >= tiles.order || j >= tiles.order)
          tiles.values(n) = i == j ? 1 : 0;
        else
          tiles.values(n) = green(p.x, q.x) + (i == j ? p.z : 0);
      });
}

void fill_test_matrix(const MatrixTiles<double>& tiles) {
  for_each_element(
      "tuisku::dense::fill_test", tiles.index, KOKKOS_LAMBDA(std::int64_t n, std::int64_t i, std::int64_t j) {
        tiles.values(n) = i < tiles.order && j < tiles.order ? test_matrix_entry(i, j) : double(i == j);
      });
}

template <class Real>
void fill_test_matrix(const Array<Real>& full, std::int64_t order) {
  long_for(
      "tuisku::dense::fill_test", order * order,
      KOKKOS_LAMBDA(std::int64_t n) { full(n) = Real(test_matrix_entry(n % order, n / order)); });
}

template <class Stored>
void to_product_form(const MatrixTiles<double>& from, double scale, const MatrixTiles<Stored>& to) {
  std::vector<int> places;  // of the tiles of `from`, in `to`
  int place = 0;
  for (const TileIndex& tile : to_host(from.index))
    places.push_back(std::exchange(place, place + int(stored_tiles<Stored>({tile}).size())));
  const Array<int> place_of = to_device("tuisku::dense::places", places);
  for_each_element(
      "tuisku::dense::product_form", from.index, KOKKOS_LAMBDA(std::int64_t n, std::int64_t i, std::int64_t j) {
        const double value = i < j || i >= from.order ? 0 : (i == j ? scale / 2 : scale) * from.values(n);
        const std::int64_t at = place_of(n / tile_size) * tile_size + n % tile_size;
        const Stored rounded(value);
        to.values(at) = rounded;
        if (is_mixed<Stored> && i / tile_order == j / tile_order) to.values(at + tile_size) = Stored(value - rounded);
      });
}

template void fill_test_matrix(const Array<float>&, std::int64_t);
template void fill_test_matrix(const Array<double>&, std::int64_t);
template void to_product_form(const MatrixTiles<double>&, double, const MatrixTiles<Bfloat16>&);
template void to_product_form(const MatrixTiles<double>&, double, const MatrixTiles<float>&);
template void to_product_form(const MatrixTiles<double>&, double, const MatrixTiles<double>&);

}  // namespace tuisku
