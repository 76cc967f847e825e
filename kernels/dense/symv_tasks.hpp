// The tasks behind `spread` and `collect` of symv.hpp. An element is an entry of a block.
#pragma once

#include "kernels/dense/tiles.hpp"

namespace tuisku {

template <class Real>
struct Spread : Elements {
  const double* owned;
  const int* owned_block;
  int owned_size;
  Real *x, *y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    const Spread s = *this;
    for_each(piece, [=](auto n) {
      const int source = s.owned_block[n / tile_order] * tile_order + int(n % tile_order);
      s.x[n] = source >= 0 && source < s.owned_size ? Real(s.owned[source]) : 0;
      s.y[n] = 0;
    });
  }
};

template <class Real>
struct Collect : Elements {
  const Real* y;
  const int* places;
  double* owned;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    const Collect c = *this;
    for_each(piece, [=](auto n) {
      const auto block = n / tile_order, i = n % tile_order;
      c.owned[n] = double(c.y[c.places[2 * block] * tile_order + i]) + c.y[c.places[2 * block + 1] * tile_order + i];
    });
  }
};

}  // namespace tuisku
