// From sizes to offsets.
#pragma once

#include "kernels/arrays.hpp"

namespace tuisku {

/// first[n] = Σ size(k) over k < n, for n = 0 … count. Returns the total.
template <class Size>
int offsets(const char* label, int count, const Array<int>& first, Size size) {
  int total = 0;
  flush_batch();
  Kokkos::parallel_scan(
      label, Kokkos::RangePolicy<Device>(0, count + 1),
      KOKKOS_LAMBDA(int n, int& sum, bool final) {
        const int own = n < count ? size(n) : 0;
        if (final) first(n) = sum;
        sum += own;
      },
      total);
  return total;
}

}  // namespace tuisku
