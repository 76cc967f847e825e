// Sums across a GPU's threads, in registers.
//
// A *warp* here is 32 neighbouring threads: one of NVIDIA's, half of one of AMD's wavefronts, or a sub-group of
// SYCL's. All its lanes must make each call together.
#pragma once

#include "kernels/portability.hpp"
#include "physics/real3.hpp"

namespace tuisku {

inline constexpr int warp_lanes = 32;

/// The value of the lane whose number differs from this one's in the bit `apart`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T from_partner(T value, [[maybe_unused]] int apart) {
#if defined(__HIP_DEVICE_COMPILE__)
  return __shfl_xor(value, apart, warp_lanes);
#elif defined(KOKKOS_ENABLE_SYCL)
  return sycl::permute_group_by_xor(sycl::ext::oneapi::this_work_item::get_sub_group(), value, apart);
#elif defined(__HIPCC__) || (defined(__CUDACC__) && !defined(__CUDA_ARCH__))
  return value;  // the compiler's pass for the host, which never calls it
#else
  return __shfl_xor_sync(~0U, value, apart);
#endif
}

struct Plus {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T a, T b) const {
    return a + b;
  }
};

/// On all lanes.
template <class T, class Join = Plus>
KOKKOS_FORCEINLINE_FUNCTION T warp_total(T value, Join join = {}) {
  TUISKU_UNROLL
  for (int apart = warp_lanes / 2; apart > 0; apart /= 2) value = join(value, from_partner(value, apart));
  return value;
}

/// The scratch memory through which a team of up to 512 threads joins its warps' sums.
struct TeamTotals {
  static constexpr int most_sums = 9, most_warps = 16;
  double by_warp[most_sums][most_warps];
  int is_last;

  /// Leaves the totals on the first warp. Zero must be neutral to `join`. A barrier must come before the next call.
  template <int N, class Join = Plus>
  KOKKOS_FORCEINLINE_FUNCTION void add_up(const Team& team, double (&sums)[N], Join join = {}) {
    static_assert(N <= most_sums);
    const int me = team.team_rank();
    TUISKU_UNROLL
    for (int k = 0; k < N; ++k) {
      sums[k] = warp_total(sums[k], join);
      if (me % warp_lanes == 0) by_warp[k][me / warp_lanes] = sums[k];
    }
    team.team_barrier();
    if (me >= warp_lanes) return;
    TUISKU_UNROLL
    for (int k = 0; k < N; ++k) sums[k] = warp_total(me * warp_lanes < team.team_size() ? by_warp[k][me] : 0.0, join);
  }
};

}  // namespace tuisku
