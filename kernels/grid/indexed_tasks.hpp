// The tasks behind indexed.hpp.
#pragma once

#include "kernels/launch.hpp"

namespace tuisku {

template <class T>
struct IndexedCopy {
  T *from, *buffer, *to;  ///< a null `from` gives zeros
  const int *sources, *targets;
  int packed, count;
  bool drain;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int pieces() const { return count; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int n) const {
    const int source = sources != nullptr ? sources[n] : n;
    (n < packed ? buffer[n] : to[targets[n - packed]]) = from != nullptr ? from[source] : 0;
    if (drain) from[source] = 0;
  }
};

template <class T>
struct IndexedSum {
  const T* buffer;
  T *copies, *to;
  const int *targets, *first, *slots;
  int count;
  bool moves;  ///< the terms onto what the targets hold

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int pieces() const { return count; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int n) const {
    T total = 0;
    for (int k = first[n]; k < first[n + 1]; ++k) {
      const int slot = slots[k];
      total += slot >= 0 ? buffer[slot] : copies[~slot];
      if (moves && slot < 0) copies[~slot] = 0;
    }
    to[targets[n]] = moves ? to[targets[n]] + total : total;
  }
};

}  // namespace tuisku
