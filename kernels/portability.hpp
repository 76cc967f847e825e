// What differs between back ends and between versions of Kokkos, and the arrays that every kernel works on.
#pragma once

#include <sys/mman.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "kernels/pointer.hpp"

// The cpu variants use the compiler's vector types, and are left out of a GPU build.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define TUISKU_CPU_VARIANT 0
#else
#define TUISKU_CPU_VARIANT 1
#endif

namespace tuisku {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
inline constexpr bool device_is_host = std::is_same_v<Device, Host>;
static_assert(device_is_host == bool(TUISKU_CPU_VARIANT),
              "Tuisku's only GPU back ends are CUDA and HIP; docs/contributing.md says how to add another");

/// Without the bound, HIP would allow for blocks of 1024 threads, and leave each too few registers.
using Range = Kokkos::RangePolicy<Device, Kokkos::IndexType<std::int64_t>, Kokkos::LaunchBounds<256, 1>>;
using HostRange = Kokkos::RangePolicy<Host>;
using Teams = Kokkos::TeamPolicy<Device>;
using Team = Teams::member_type;

/// How a kernel spreads its work. `cpu` gives each thread a long run of its own and needs no atomics;
/// `team` has many threads share a tile, as a GPU needs. A host runs both.
enum class Variant { cpu, team };
inline constexpr Variant default_variant = device_is_host ? Variant::cpu : Variant::team;

inline int thread_count() { return Host().concurrency(); }
/// Threads in a team: two on a host, enough to exercise the barriers.
inline constexpr int device_team_size = 256;
inline int team_size() { return device_is_host ? std::min(2, thread_count()) : device_team_size; }

/// For kernels that need many registers: two teams share a multiprocessor.
using BoundedTeams = Kokkos::TeamPolicy<Device, Kokkos::LaunchBounds<device_team_size, 2>>;
/// How many threads or teams keep the device busy.
inline int worker_count(Variant variant) {
  return variant == Variant::cpu ? thread_count() : std::max(3, int(Device().concurrency()) / (2 * team_size()));
}

template <class T>
using Array = Kokkos::View<T*>;
template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

/// Keeps `peak_device_bytes` of device.hpp up to date.
void note_device_memory();

/// An array left unset. On a host, large ones ask for huge pages, which spares the streaming kernels TLB misses.
template <class T>
Array<T> allocate(const std::string& label, std::size_t size) {
  Array<T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  void* start = array.data();
  std::size_t bytes = size * sizeof(T);
  if (device_is_host && std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  note_device_memory();
  return array;
}

/// A fence that tools can count, which Kokkos 3.4's own is not.
inline void wait_for_device() {
  Kokkos::Profiling::markEvent("tuisku::fence");
  Kokkos::fence();
}

/// The same for the work of one queue.
inline void wait_for(const Device& queue) {
  Kokkos::Profiling::markEvent("tuisku::fence");
  queue.fence();
}

/// Like a kernel, these two are only queued on a GPU.
template <class T>
void set_zero(const Array<T>& array) {
  if (array.size() > 0) Kokkos::deep_copy(Device(), array, T{});
}

template <class T>
void copy(const Array<T>& from, const Array<T>& to) {
  if (to.size() > 0) Kokkos::deep_copy(Device(), to, from);
}

template <class T>
Array<T> zeros(const std::string& label, std::size_t size) {
  Array<T> array = allocate<T>(label, size);
  set_zero(array);
  return array;
}

template <class T>
Array<T> slice(const Array<T>& array, std::size_t first, std::size_t size) {
  return Kokkos::subview(array, std::make_pair(first, first + size));
}

template <class T>
void copy_to_device(const Array<T>& array, const std::vector<T>& values) {
  if (!values.empty()) Kokkos::deep_copy(array, HostSpan<const T>(values.data(), values.size()));
}

template <class T>
Array<T> to_device(const std::string& label, const std::vector<T>& values) {
  Array<T> array = allocate<T>(label, values.size());
  copy_to_device(array, values);
  return array;
}

template <class T>
std::vector<T> to_host(const Array<T>& array) {
  std::vector<T> values(array.size());
  if (!values.empty()) Kokkos::deep_copy(HostSpan<T>(values.data(), values.size()), array);
  return values;
}

inline constexpr double spare_capacity = 1.25;

/// Makes room for `size` elements, times `spare_capacity`, and keeps the first `kept`. On a GPU those wait on the host,
/// so that the device never holds both arrays.
template <class T>
void reserve(Array<T>& array, std::size_t size, std::size_t kept = 0) {
  if (size <= array.size()) return;
  const std::string label = array.label();
  typename Array<T>::host_mirror_type values;
  if (kept > 0) values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), slice(array, 0, kept));
  array = {};
  array = allocate<T>(label, std::size_t(spare_capacity * double(size)));
  if (kept > 0) Kokkos::deep_copy(slice(array, 0, kept), values);
}

/// The array itself where the host can read it, and otherwise a copy.
template <class T>
auto on_host(const Array<T>& array) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
}

template <class T>
T element(const Array<T>& array, std::size_t index) {
  T value{};
  Kokkos::deep_copy(value, Kokkos::subview(array, index));
  return value;
}

/// Asks a host for a line that will soon be needed, into the second-level cache, which keeps more requests in flight
/// than the first. A GPU hides the wait behind other threads.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#if TUISKU_CPU_VARIANT
  __builtin_prefetch(address, 0, 2);
#endif
}

/// On a GPU this is the hardware's addition; Kokkos 3.4 would loop over a compare-and-swap under HIP.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void add_atomically(T& target, T value) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  using Native = std::conditional_t<std::is_same_v<T, std::int64_t>, unsigned long long, T>;
  atomicAdd(reinterpret_cast<Native*>(&target), Native(value));
#else
  Kokkos::atomic_add(&target, value);
#endif
}

/// target += value, atomically in the team variant.
template <Variant S, class T>
KOKKOS_FORCEINLINE_FUNCTION void accumulate(T& target, T value) {
  if constexpr (S == Variant::team)
    add_atomically(target, value);
  else
    target += value;
}

/// Calls work(0 … pieces − 1) in one launch, or in none if there are no pieces.
template <class Work>
void for_each_piece(const char* label, int pieces, const Work& work) {
  if (pieces > 0) Kokkos::parallel_for(label, Kokkos::RangePolicy<Device, Kokkos::IndexType<int>>(0, pieces), work);
}

/// The sum over a team, on all its threads. Before Kokkos 3.7.01, a second reduction would write over the result while
/// slower warps still read it; the barrier prevents that.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T team_sum(const Team& team, T value) {
  team.team_reduce(Kokkos::Sum<T>(value));
  team.team_barrier();  // for the readers
  return value;
}

/// `count` elements of a team's scratch memory, for which the launch asks `scratch_bytes`. The address stays a pointer
/// throughout, so that a GPU's compiler knows which memory it is in.
template <class T>
KOKKOS_INLINE_FUNCTION T* scratch(const Team& team, int count) {
  char* const start = static_cast<char*>(team.team_shmem().get_shmem(count * sizeof(T) + alignof(T)));
  return reinterpret_cast<T*>(start + -reinterpret_cast<std::uintptr_t>(start) % alignof(T));
}
template <class T>
constexpr int scratch_bytes(int count) {
  return int(count * sizeof(T) + 2 * alignof(T));
}

}  // namespace tuisku
