// What differs between back ends.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>

#include "kernels/old_kokkos.hpp"
#include "kernels/pointer.hpp"

// A kernel has a cpu variant, which may use the compiler's vector types, and a team variant for a GPU. A build has one.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define TUISKU_CPU_VARIANT 0
#else
#define TUISKU_CPU_VARIANT 1
#endif

namespace tuisku {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
inline constexpr bool device_is_host = std::is_same_v<Device, Host>;
static_assert(device_is_host == bool(TUISKU_CPU_VARIANT),
              "Tuisku's only GPU back ends are CUDA, HIP and SYCL; docs/contributing.md says how to add another");

#ifdef KOKKOS_ENABLE_HIP
inline constexpr bool device_is_amd = true;
#else
inline constexpr bool device_is_amd = false;
#endif

/// The host's memory that a GPU can write, and copy to and from, while the host goes on.
#if defined(KOKKOS_ENABLE_CUDA)
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using PinnedSpace = old_kokkos::HipPinnedSpace;
#elif defined(KOKKOS_ENABLE_SYCL)
using PinnedSpace = Kokkos::SYCLHostUSMSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

/// Passes a kernel of up to 4 kB as the launch's arguments. Without it, one of 512 bytes or more goes through constant
/// memory, and the host first waits for the last such kernel.
using AsArguments = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

inline constexpr int device_team_size = 256;

/// Without the bound, HIP would allow for blocks of 1024 threads, and leave each too few registers.
template <class Index>
using RangeOf =
    Kokkos::RangePolicy<Device, Kokkos::IndexType<Index>, Kokkos::LaunchBounds<device_team_size, 1>, AsArguments>;
using Range = RangeOf<std::int64_t>;
using HostRange = Kokkos::RangePolicy<Host>;

/// The most threads of a team that leave each the registers for any stencil.
inline constexpr int roomy_team_size = device_is_amd ? 256 : 384;

/// HIP takes the second launch bound as the wavefronts for each of a compute unit's four SIMDs.
constexpr int second_bound(int threads, int resident) {
  return device_is_amd ? std::max(1, resident * threads / (4 * 64)) : resident;
}

/// Teams of at most `Threads`, with so few registers that `Resident` of them share a multiprocessor.
template <int Threads, int Resident = 1>
using Teams = Kokkos::TeamPolicy<Device, Kokkos::LaunchBounds<Threads, second_bound(Threads, Resident)>, AsArguments>;
using Team = Teams<1>::member_type;

inline int thread_count() { return Host().concurrency(); }
/// The threads that the device can hold at once.
inline int device_threads() {
  static const int threads = int(Device().concurrency());
  return threads;
}
/// In a kernel that both variants share: a host gives a team's work to one thread.
constexpr int team_size(int on_gpu = device_team_size) { return device_is_host ? 1 : on_gpu; }

/// Asks a host for a line that will soon be needed, into the second-level cache, which keeps more requests in flight
/// than the first. A GPU hides the wait behind other threads.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#if TUISKU_CPU_VARIANT
  __builtin_prefetch(address, 0, 2);
#endif
}

/// Returns the old value. On a GPU this is the hardware's addition, in whichever memory the target is. Kokkos' own
/// takes a generic address.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T add_atomically(T& target, T value) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  using Native = std::conditional_t<std::is_same_v<T, std::int64_t>, unsigned long long, T>;
  return T(atomicAdd(reinterpret_cast<Native*>(&target), Native(value)));
#else
  return Kokkos::atomic_fetch_add(&target, value);
#endif
}

/// Likewise.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T swap_atomically(T& target, T value) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  if constexpr (std::is_same_v<T, double>)
    return __longlong_as_double(
        atomicExch(reinterpret_cast<unsigned long long*>(&target), __double_as_longlong(value)));
  else
    return atomicExch(&target, value);
#else
  return Kokkos::atomic_exchange(&target, value);
#endif
}

/// a / b, which a GPU gives to two units in the last place, in two instructions and with no branch.
KOKKOS_FORCEINLINE_FUNCTION float rough_quotient(float a, float b) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return __fdividef(a, b);
#else
  return a / b;
#endif
}

/// target += value, where a host's thread has the target to itself and a GPU's threads share it. Returns the old value.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T accumulate(T& target, T value) {
  if constexpr (!device_is_host) return add_atomically(target, value);
  const T old = target;
  target = old + value;
  return old;
}

/// `count` elements of a team's scratch memory, for which `teams_of` has asked. The detour tells a GPU's
/// compiler which memory that is, so that it uses that memory's own loads and atomics.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* scratch(const Team& team, int count) {
  char* start = static_cast<char*>(team.team_shmem().get_shmem(count * sizeof(T) + alignof(T)));
  start += -reinterpret_cast<std::uintptr_t>(start) % alignof(T);
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  extern __shared__ char block_base[];
  start = block_base + int(reinterpret_cast<std::uintptr_t>(start) - reinterpret_cast<std::uintptr_t>(block_base));
#endif
  return reinterpret_cast<T*>(start);
}

/// `count` teams, each with one `Scratch`.
template <int Threads, class Scratch, int Resident = 1>
Teams<Threads, Resident> teams_of(int count, int threads = team_size(Threads)) {
  constexpr int bytes = sizeof(Scratch) + 2 * alignof(Scratch);
  return Teams<Threads, Resident>(count, threads).set_scratch_size(0, Kokkos::PerTeam(bytes));
}

}  // namespace tuisku
