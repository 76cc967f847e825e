// Every work-around for a Kokkos before 4.6. Debian, and so CI, has 3.4.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstdlib>

namespace tuisku::old_kokkos {

/// Before 3.6, Kokkos Kernels' gemm takes no queue, so all work must share one.
inline constexpr bool has_queues = KOKKOS_VERSION >= 30600;

/// The environment variable that names a tool's library.
inline constexpr const char* tool_variable = KOKKOS_VERSION >= 30700 ? "KOKKOS_TOOLS_LIBS" : "KOKKOS_PROFILE_LIBRARY";

/// Before 4.6, a GPU's loop wraps at 2³² iterations, whatever its index type.
inline constexpr std::int64_t longest_launch = std::int64_t{1} << 30;

#if defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
using HipPinnedSpace = Kokkos::HIPHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using HipPinnedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#endif

/// Version 3.4 tells tools of no fence.
inline void announce_fence() { Kokkos::Profiling::markEvent("tuisku::fence"); }

/// Version 3.4 waits for a kernel's end only for a tool that it has loaded itself.
inline void wait_for_timed_kernel() { Kokkos::fence(); }

/// Kokkos assigns a node's GPUs by local rank. Version 3.4 does not know the variables of MPICH's Hydra or Cray's PALS,
/// so their `rank`, unless it is null, is lent to Open MPI's variable, which every version reads first.
inline void initialize(int& argc, char** argv, const char* rank) {
  const char* known = "OMPI_COMM_WORLD_LOCAL_RANK";
  const bool lends = rank != nullptr && std::getenv(known) == nullptr;
  if (lends) setenv(known, rank, 0);
  Kokkos::initialize(argc, argv);
  if (lends) unsetenv(known);
}

}  // namespace tuisku::old_kokkos
