// Loops over arrays that may have billions of elements, in several launches.
#pragma once

#include "kernels/launch.hpp"

namespace tuisku {

using old_kokkos::longest_launch;

/// Calls visit(0 … count − 1).
template <class Visit>
void long_for(const char* label, std::int64_t count, Visit visit) {
  for (std::int64_t first = 0; first < count; first += longest_launch)
    launch(
        label, Range(0, std::min(longest_launch, count - first)), KOKKOS_LAMBDA(std::int64_t n) { visit(first + n); });
}

/// Σ values, added as Total.
template <class Total, class T>
Total long_sum(const char* label, const T* values, std::int64_t count) {
  Total total = 0;
  for (std::int64_t first = 0; first < count; first += longest_launch) {
    Total part = 0;
    flush_batch();
    Kokkos::parallel_reduce(
        label, Range(0, std::min(longest_launch, count - first)),
        KOKKOS_LAMBDA(std::int64_t n, Total & sum) { sum += values[first + n]; }, part);
    total += part;
  }
  return total;
}

}  // namespace tuisku
