// Operations on whole tiles, for building and inverting a matrix.
#pragma once

#include <functional>

#include "kernels/dense/gemm.hpp"
#include "kernels/dense/tiles.hpp"
#include "physics/green.hpp"

namespace tuisku {

/// What a product may leave out. A GPU does it all, since its BLAS would need further launches.
struct TileShapes {
  bool a_is_lower = false;        ///< as it is stored, with zeros above the diagonal
  bool ends_on_diagonal = false;  ///< of c's last tile, only the lower triangle is wanted
};

/// c = alpha · op(a) op(b) + beta · c, where b, unless transposed, and c may be rows of `count` tiles.
void tile_product(const Device& queue, double alpha, const double* a, Transposed ta, const double* b, Transposed tb,
                  double beta, double* c, int count = 1, TileShapes shapes = {});
void copy_tile(const Device& queue, const double* from, double* to);

/// Writes L⁻¹, for the Cholesky factor L of a tile, by the host's LAPACK. Returns the first row at which the tile is
/// not positive definite, or −1. It waits for this queue alone.
int invert_cholesky_factor(const Device& queue, const double* tile, double* inverse);

/// Runs products(0 … count − 1) while this thread runs `urgent`, and returns when all are done. On a GPU the two must
/// use different queues. On a host OpenMP assigns the products to threads as they come free.
void overlap(int count, const std::function<void(int)>& products, const std::function<void()>& urgent);

/// Fills whole tiles with P + Z. Past the matrix's order they hold the identity. The points are those of this rank's
/// `row_blocks` rows of tiles, and then of its columns.
void fill_potential_matrix(const MatrixTiles<double>& tiles, const Array<SurfacePoint>& points, int row_blocks,
                           const Green& green);

/// A positive definite matrix with no zero and no pattern that a faulty product could hide behind.
constexpr double test_matrix_entry(std::int64_t i, std::int64_t j) {
  const auto weight = [](std::int64_t n) { return 1 + double(n * 37 % 101) / 101; };
  return weight(i) * weight(j) / double(1 + (i > j ? i - j : j - i));
}
/// The same as a stored type keeps it.
template <class Stored>
double stored_test_entry(std::int64_t i, std::int64_t j) {
  const double entry = test_matrix_entry(i, j);
  if (!is_mixed<Stored>) return entry;
  const double rounded = Bfloat16(entry);
  return i / tile_order == j / tile_order ? rounded + Bfloat16(entry - rounded) : rounded;
}
void fill_test_matrix(const MatrixTiles<double>& tiles);
/// The same, whole, in a column-major array.
template <class Real>
void fill_test_matrix(const Array<Real>& full, std::int64_t order);

/// Writes `scale` times whole tiles in the form that the SYMV reads. `to` may be `from`.
template <class Stored>
void to_product_form(const MatrixTiles<double>& from, double scale, const MatrixTiles<Stored>& to);

}  // namespace tuisku
