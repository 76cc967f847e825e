// Kokkos' policies, loops and atomics.
#pragma once

#include <array>
#include <memory>

#include "tests/emulator/view.hpp"

namespace emulator {

/// Queues body(team, rank).
template <class Body>
void launch(const std::string& label, std::int64_t teams, int threads, int scratch, bool barriers, const Body& body) {
  const auto* bytes = reinterpret_cast<const char*>(&body);
  const auto thread = [](const void* closure, std::int64_t team, int rank) {
    (*static_cast<const Body*>(closure))(team, rank);
  };
  default_stream()->emplace_back(
      [kernel = Kernel{label, teams, threads, scratch, barriers, {bytes, bytes + sizeof body}, thread}] {
        run(kernel);
      });
}

/// Queues body(begin … end − 1).
template <class Body>
void launch_range(const std::string& label, std::int64_t begin, std::int64_t end, const Body& body) {
  constexpr int block = 256;
  if (begin > end) fail(label + " has a range that ends before it begins");
  launch(label, (end - begin + block - 1) / block, block, 0, false, [=](std::int64_t team, int rank) {
    if (const std::int64_t i = begin + team * block + rank; i < end) body(i);
  });
}

/// Runs body(i, sums) on `width` zeros for each i, and returns all that it leaves.
template <class T, class Body>
std::vector<T> collect_terms(const std::string& label, std::int64_t count, std::size_t width, const Body& body) {
  constexpr std::size_t widest = 32;
  if (width > widest) fail(label + " has too many sums");
  std::vector<T> terms(std::max<std::int64_t>(count, 1) * width);
  launch_range(label, 0, count, [=, all = terms.data()](std::int64_t i) {
    T own[widest];
    std::memset(own, 0, width * sizeof(T));
    body(i, own);
    hand_over(all + i * width, own, width * sizeof(T));
  });
  finish(default_stream());
  return terms;
}

/// Adds in a tree, which is the same each time.
template <class T, class Body>
void reduce(const std::string& label, std::int64_t count, T* sums, std::size_t width, const Body& body) {
  tell(callbacks.begin_parallel_reduce, label.c_str(), 0, nullptr);
  std::vector<T> terms = collect_terms<T>(label, count, width, body);
  for (std::size_t size = terms.size(); size > width;) {
    const std::size_t kept = (size / width + 1) / 2 * width;
    std::transform(terms.begin() + kept, terms.begin() + size, terms.begin(), terms.begin(), std::plus<T>());
    size = kept;
  }
  // Kokkos promises a view's sums only after a fence.
  default_stream()->emplace_back(
      [=, result = std::vector(terms.data(), terms.data() + width)] { std::copy(result.begin(), result.end(), sums); });
  tell(callbacks.end_parallel_reduce, 0);
}

template <class T, class Change>
[[gnu::no_sanitize("thread")]] T atomically(T* target, Change change) {
  check(target, sizeof(T), Access::atomic);
  const T old = *target;
  *target = change(old);
  return old;
}

}  // namespace emulator

namespace Kokkos {

template <class>
struct IndexType {};
template <int, int>
struct LaunchBounds {};
template <class>
struct Schedule {};
struct Dynamic {};
using ChunkSize = int;
using PerTeam = int;

template <class Space, class...>
struct RangePolicy {
  std::int64_t begin, end;
  RangePolicy(std::int64_t begin, std::int64_t end, ChunkSize = 0) : begin(begin), end(end) {}
};

namespace Experimental::WorkItemProperty {
struct HintLightWeight_t {};
}  // namespace Experimental::WorkItemProperty

/// Kokkos would send a larger kernel through constant memory, and first wait for the last such kernel.
template <class Body, class... Properties>
inline constexpr bool goes_as_arguments =
    sizeof(Body) < 400 || (... || std::is_same_v<Properties, Experimental::WorkItemProperty::HintLightWeight_t>);

struct TeamMember {
  int team, rank, threads, scratch_bytes;
  mutable int scratch_used = 0;

  [[nodiscard]] int league_rank() const { return team; }
  [[nodiscard]] int team_rank() const { return rank; }
  [[nodiscard]] int team_size() const { return threads; }
  void team_barrier() const { emulator::barrier(); }
  [[nodiscard]] const TeamMember& team_shmem() const { return *this; }
  [[nodiscard]] void* get_shmem(std::size_t bytes) const {
    const int first = std::exchange(scratch_used, scratch_used + int(bytes + 7) / 8 * 8);
    return first + int(bytes) <= scratch_bytes ? emulator::team_scratch() + first : nullptr;
  }
};

template <class Space, class Bounds, class Hint>
struct TeamPolicy {
  using member_type = TeamMember;
  int teams, threads, scratch_bytes = 0;

  TeamPolicy(int teams, int threads) : teams(teams), threads(threads) {}
  TeamPolicy& set_scratch_size(int, PerTeam bytes) {
    scratch_bytes = bytes;
    return *this;
  }
};

template <class Space, class... P, class Body>
void parallel_for(const std::string& label, const RangePolicy<Space, P...>& range, const Body& body) {
  static_assert(!std::is_same_v<Space, Cuda> || goes_as_arguments<Body, P...>);
  emulator::tell(emulator::callbacks.begin_parallel_for, label.c_str(), 0, nullptr);
  if constexpr (std::is_same_v<Space, Cuda>)
    emulator::launch_range(label, range.begin, range.end, body);
  else
    for (std::int64_t i = range.begin; i < range.end; ++i) body(i);
  emulator::tell(emulator::callbacks.end_parallel_for, 0);
}

template <int MostThreads, int LeastTeams, class Hint, class Body>
void parallel_for(const std::string& label, const TeamPolicy<Cuda, LaunchBounds<MostThreads, LeastTeams>, Hint>& policy,
                  const Body& body) {
  static_assert(goes_as_arguments<Body, Hint>);
  if (policy.threads > MostThreads) emulator::fail(label + " has more threads than its launch bounds allow");
  emulator::tell(emulator::callbacks.begin_parallel_for, label.c_str(), 0, nullptr);
  emulator::launch(label, policy.teams, policy.threads, policy.scratch_bytes, true, [=](std::int64_t team, int rank) {
    body(TeamMember{int(team), rank, policy.threads, policy.scratch_bytes});
  });
  emulator::tell(emulator::callbacks.end_parallel_for, 0);
}

template <class... P, class Body, class T>
std::enable_if_t<std::is_arithmetic_v<T>> parallel_reduce(const std::string& label,
                                                          const RangePolicy<Cuda, P...>& range, const Body& body,
                                                          T& sum) {
  emulator::reduce(label, range.end - range.begin, &sum, 1,
                   [=](std::int64_t i, T* own) { body(range.begin + i, *own); });
  Cuda().fence();
}

/// In two passes, as on a GPU.
template <class... P, class Body, class T>
void parallel_scan(const std::string& label, const RangePolicy<Cuda, P...>& range, const Body& body, T& total) {
  emulator::tell(emulator::callbacks.begin_parallel_scan, label.c_str(), 0, nullptr);
  const std::int64_t count = range.end - range.begin;
  std::vector<T> before =
      emulator::collect_terms<T>(label, count, 1, [=](std::int64_t i, T* own) { body(range.begin + i, *own, false); });
  total = 0;
  for (T& term : before) term = std::exchange(total, total + term);
  emulator::collect_terms<T>(label, count, 1, [=, starts = before.data()](std::int64_t i, T* own) {
    emulator::hand_over(own, starts + i, sizeof(T));
    body(range.begin + i, *own, true);
  });
  emulator::tell(emulator::callbacks.end_parallel_scan, 0);
}

template <class T>
T atomic_fetch_add(T* target, T term) {
  return emulator::atomically(target, [=](T old) { return old + term; });
}
template <class T>
T atomic_exchange(T* target, T value) {
  return emulator::atomically(target, [=](T) { return value; });
}

}  // namespace Kokkos
