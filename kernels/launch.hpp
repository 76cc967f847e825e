// How work reaches the device, and how the host waits for it. Every launch, copy and wait first flushes the batch.
#pragma once

#include "kernels/batch.hpp"
#include "kernels/portability.hpp"

namespace tuisku {

template <class Policy, class Work>
void launch(const char* label, const Policy& policy, const Work& work) {
  flush_batch();
  Kokkos::parallel_for(label, policy, work);
}

/// Calls work(0 … pieces − 1) in one launch, or in none if there are no pieces.
template <class Work>
void for_each_piece(const char* label, int pieces, const Work& work) {
  if (pieces > 0) launch(label, RangeOf<int>(0, pieces), work);
}

/// For a host's loop over a few long pieces of work, whose results do not depend on which thread takes which.
inline auto as_threads_come_free(std::size_t pieces) {
  return Kokkos::RangePolicy<Host, Kokkos::Schedule<Kokkos::Dynamic>>(0, pieces, Kokkos::ChunkSize(1));
}

/// Runs a task on so many elements, in the batch or in a launch of its own. A task has pieces(), and task(piece) does
/// one thread's work.
template <class Task>
void submit(const char* label, const Task& task, std::int64_t elements) {
  if (elements == 0) return;
  if (!joins_batch(elements)) return for_each_piece(label, task.pieces(), task);
  if constexpr (device_is_host)
    for (int piece = 0, pieces = task.pieces(); piece < pieces; ++piece) task(piece);
  else
    add_to_batch(task);
}

/// The base of a task that treats `size` elements alike. A piece is one of them on a GPU, and a run on a host.
struct Elements {
  static constexpr int run = device_is_host ? 4096 : 1;
  int size;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int pieces() const { return (size + run - 1) / run; }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int piece, Body body) const {
#if TUISKU_CPU_VARIANT
    const std::ptrdiff_t begin = std::ptrdiff_t{piece} * run, end = std::min<std::ptrdiff_t>(size, begin + run);
#pragma omp simd
    for (std::ptrdiff_t i = begin; i < end; ++i) body(i);
#else
    body(piece);
#endif
  }
};

/// On as many elements as it has pieces, or as its `size` gives if it is an Elements.
template <class Task>
void submit(const char* label, const Task& task) {
  if constexpr (std::is_base_of_v<Elements, Task>)
    submit(label, task, task.size);
  else
    submit(label, task, task.pieces());
}

/// Copies words of four bytes, or zeroes them if `from` is null.
struct Words : Elements {
  const void* from;
  void* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    using Word = std::uint32_t __attribute__((may_alias));
    const auto* source = static_cast<const Word*>(from);
    auto* target = static_cast<Word*>(to);
    for_each(piece, [=](auto i) { target[i] = source != nullptr ? source[i] : 0; });
  }
};

/// How often the host has waited for all the device's work.
inline std::uint64_t device_waits = 0;

/// Waits for all its work.
inline void wait_for_device() {
  flush_batch();
  old_kokkos::announce_fence();
  Kokkos::fence();
  ++device_waits;
}

/// The same for the work of one queue.
inline void wait_for(const Device& queue) {
  flush_batch();
  old_kokkos::announce_fence();
  queue.fence();
}

/// Kokkos' copy, which waits for the device unless the first argument is a queue.
template <class... Arguments>
void deep_copy_in_turn(Arguments&&... arguments) {
  flush_batch();
  Kokkos::deep_copy(std::forward<Arguments>(arguments)...);
}

}  // namespace tuisku
