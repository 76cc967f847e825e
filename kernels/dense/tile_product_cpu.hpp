// The product of a tile and a row of tiles, for a CPU. A BLAS would pack the whole row for each product, which with so
// few rows to share the cost takes a tenth of the time. Tiles need no packing, so only the left factor is copied.
#pragma once

#include "kernels/dense/tile_algebra.hpp"
#include "kernels/simd.hpp"

namespace tuisku {

template <Transposed OfB>
class TileProduct {
 public:
  TileProduct(double alpha, double beta, TileShapes shapes) : alpha_(alpha), beta_(beta), shapes_(shapes) {}

  void operator()(const double* a, Transposed ta, const double* b, double* c, int count) {
    for (int first = 0; first < tile_order; first += packed_rows) {
      pack(a, ta, first);
      for (int tile = 0; tile < count; ++tile) {
        const bool lower = shapes_.ends_on_diagonal && tile == count - 1;
        constexpr int rest = tile_order % columns;
        for (int j = 0; j < tile_order - rest; j += columns)
          multiply_columns<columns>(first, b + tile * tile_size, c + tile * tile_size, j, lower);
        multiply_columns<rest>(first, b + tile * tile_size, c + tile * tile_size, tile_order - rest, lower);
      }
    }
  }

 private:
  using Vector = Simd<double>;
  static constexpr int lanes = simd_bytes / sizeof(double);
  /// The sums of one strip of rows and so many columns fill three quarters of the registers.
  static constexpr int strip_rows = 2 * lanes, columns = simd_bytes == 64 ? 12 : 6;
  static constexpr int packed_rows = 128;  // which fit the second-level cache
  static constexpr int strips = packed_rows / strip_rows;
  static constexpr std::ptrdiff_t k_step = OfB == Transposed::no ? 1 : tile_order, j_step = tile_order / k_step;

  struct Strip {
    Vector values[tile_order][2];
    int begin, end;  ///< of the columns that are not all zero
  };

  void pack(const double* a, Transposed ta, int first) {
    const bool plain = ta == Transposed::no;
    for (Strip& strip : packed_) {
      strip.begin = shapes_.a_is_lower && !plain ? first : 0;
      strip.end = shapes_.a_is_lower && plain ? first + strip_rows : tile_order;
      const std::ptrdiff_t down = plain ? 1 : tile_order, along = plain ? tile_order : 1;
      for (int k = strip.begin; k < strip.end; ++k) {
        TUISKU_UNROLL
        for (int i = 0; i < strip_rows; ++i)
          strip.values[k][i / lanes][i % lanes] = alpha_ * a[(first + i) * down + k * along];
      }
      first += strip_rows;
    }
  }

  /// The packed rows of c, in the columns from j on. Meanwhile it asks for the next columns of b.
  template <int Columns>
  void multiply_columns(int first, const double* b, double* c, int j, bool lower) const {
    constexpr int share = columns * tile_order / strips;
    for (int s = 0; s < strips; ++s, first += strip_rows) {
      for (int n = 0; n < share && OfB == Transposed::no; n += 8) prefetch(b + (j + Columns) * j_step + s * share + n);
      if (!lower || j < first + strip_rows)
        multiply<Columns>(packed_[s], b + j * j_step, c + first + std::ptrdiff_t{j} * tile_order);
    }
  }

  template <int Columns>
  [[gnu::noinline]] void multiply(const Strip& strip, const double* b, double* c) const {
    Vector sums[Columns][2] = {};
    TUISKU_UNROLL
    for (std::ptrdiff_t j = 0; j < Columns; ++j)
      for (int i = 0; i < strip_rows; i += 8) prefetch(c + j * tile_order + i);
    for (int k = strip.begin; k < strip.end; ++k) {
      const Vector upper = strip.values[k][0], lower = strip.values[k][1];
      TUISKU_UNROLL
      for (int j = 0; j < Columns; ++j) {
        const double factor = b[k * k_step + j * j_step];
        sums[j][0] += factor * upper;
        sums[j][1] += factor * lower;
      }
    }
    TUISKU_UNROLL
    for (std::ptrdiff_t n = 0; n < 2 * Columns; ++n) {
      double* const to = c + n / 2 * tile_order + n % 2 * lanes;
      store(to, beta_ == 0 ? sums[n / 2][n % 2] : sums[n / 2][n % 2] + beta_ * load(to));
    }
  }

  double alpha_, beta_;
  TileShapes shapes_;
  Strip packed_[strips];
};

}  // namespace tuisku
