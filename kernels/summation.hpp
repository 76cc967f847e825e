// Sums over many elements, with a fixed number of them in each thread's registers, and always in the same order.
#pragma once

#include "kernels/readings.hpp"
#include "physics/real3.hpp"

#if TUISKU_CPU_VARIANT
#include "kernels/simd.hpp"
#else
#include "kernels/warp.hpp"
#endif

namespace tuisku {

/// Reads and writes one element.
template <class T>
struct Access {
  std::ptrdiff_t i;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(const double* values) const { return values[i]; }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(double* values, T value) const { values[i] = value; }
};

/// The base of a task that takes `Width` sums in each of some groups. It has add(group, access, sums), which adds the
/// terms of one element, and may replace any of the rest.
template <int Width>
struct Summation {
  static constexpr int width = Width;
  static constexpr bool takes_vectors = true;  ///< whether a host's `access` may be to several elements

  int size;  ///< of the largest group
  Outlet<double> outlet;
  int groups = 1;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size_of(int /*group*/) const { return size; }
  KOKKOS_FORCEINLINE_FUNCTION static double join(double a, double b) { return a + b; }
  KOKKOS_FORCEINLINE_FUNCTION void finish(int group, const double (&sums)[Width]) const {
    TUISKU_UNROLL
    for (int k = 0; k < Width; ++k) outlet.put(group * Width + k, sums[k]);
  }
};

template <class Task, class = void>
inline constexpr bool is_summation = false;
template <class Task>
inline constexpr bool is_summation<Task, std::void_t<decltype(Task::width)>> = true;

#if TUISKU_CPU_VARIANT

/// The same for a vector of elements.
template <>
struct Access<Simd<double>> {
  std::ptrdiff_t i;

  Simd<double> operator()(const double* values) const { return load(values + i); }
  void operator()(double* values, Simd<double> value) const { store(values + i, value); }
};

/// In whole vectors, since compilers leave a sum of doubles scalar.
template <class Task>
void sum_run(const Task task, int group, std::ptrdiff_t i, std::ptrdiff_t end, double (&sums)[Task::width]) {
  if constexpr (Task::takes_vectors) {
    constexpr int in_vector = simd_bytes / sizeof(double);
    Simd<double> in_lanes[Task::width] = {};
    for (; i + in_vector <= end; i += in_vector) task.add(group, Access<Simd<double>>{i}, in_lanes);
    for (int k = 0; k < Task::width; ++k)
      for (int lane = 0; lane < in_vector; ++lane) sums[k] = Task::join(sums[k], in_lanes[k][lane]);
  }
  for (; i < end; ++i) task.add(group, Access<double>{i}, sums);
}

/// Runs a summation on so many elements in all.
template <class Task>
void submit_sum(const char* label, const Task& task, std::int64_t elements) {
  struct Part {
    double sums[Task::width] = {};
  };
  const bool alone = joins_batch(elements);
  const int runs = alone ? 1 : ceil_div(thread_count(), std::max(task.groups, 1));
  std::vector<Part> parts(std::size_t(task.groups) * runs);
  const auto sum_part = [&](int n) {
    const std::int64_t size = task.size_of(n / runs), run = n % runs;
    Part part;
    sum_run(task, n / runs, size * run / runs, size * (run + 1) / runs, part.sums);
    parts[n] = part;
  };
  for (int n = 0; alone && n < int(parts.size()); ++n) sum_part(n);
  if (!alone) for_each_piece(label, int(parts.size()), sum_part);
  for (int group = 0; group < task.groups; ++group) {
    Part& total = parts[std::size_t(group) * runs];
    for (int run = 1; run < runs; ++run)
      for (int k = 0; k < Task::width; ++k) total.sums[k] = Task::join(total.sums[k], (&total)[run].sums[k]);
    task.finish(group, total.sums);
  }
}

/// For a task that batch.cpp does not list.
template <class Task>
void launch_sum(const char* label, const Task& task) {
  submit_sum(label, task, std::int64_t{task.size} * task.groups);
}

#else

template <class Task>
struct JoinOf {
  KOKKOS_FORCEINLINE_FUNCTION double operator()(double a, double b) const { return Task::join(a, b); }
};

/// The share of one of `teams` teams in a group. Its first thread gets the sums.
template <class Task>
KOKKOS_FORCEINLINE_FUNCTION void sum_share(const Team& team, const Task& task, int group, int own, int teams,
                                           TeamTotals& totals, double (&sums)[Task::width]) {
  const std::ptrdiff_t size = task.size_of(group), stride = teams * team.team_size();
  for (std::ptrdiff_t i = own * team.team_size() + team.team_rank(); i < size; i += stride)
    task.add(group, Access<double>{i}, sums);
  totals.add_up(team, sums, JoinOf<Task>{});
}

template <class Task>
KOKKOS_FORCEINLINE_FUNCTION void sum_in_team(const Team& team, const Task& task, int group, TeamTotals& totals) {
  double sums[Task::width] = {};
  sum_share(team, task, group, 0, 1, totals, sums);
  if (team.team_rank() == 0) task.finish(group, sums);
  team.team_barrier();  // before the next sum overwrites the totals
}

/// Where teams leave their sums, for the one that ends last.
struct PartialSums {
  int most_teams;
  double* values;
  int* arrivals;  ///< for each group; zero between launches
};
PartialSums partial_sums();

template <class Task>
struct SumKernel {
  Task task;
  int teams;  ///< for each group
  PartialSums partial;

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    TeamTotals& totals = *scratch<TeamTotals>(team, 1);
    const int group = team.league_rank() / teams, own = team.league_rank() % teams, me = team.team_rank();
    double sums[Task::width] = {};
    sum_share(team, task, group, own, teams, totals, sums);
    if (teams > 1) {
      double* const of_group = partial.values + group * teams * Task::width;
      if (me == 0) {
        TUISKU_UNROLL
        for (int k = 0; k < Task::width; ++k) swap_atomically(of_group[k * teams + own], sums[k]);
        Kokkos::memory_fence();
        totals.is_last = int(add_atomically(partial.arrivals[group], 1) == teams - 1);
      }
      team.team_barrier();
      if (totals.is_last == 0) return;
      Kokkos::memory_fence();
      for (double& sum : sums) sum = 0;
      for (int other = me; other < teams; other += team.team_size()) {
        TUISKU_UNROLL
        for (int k = 0; k < Task::width; ++k)
          sums[k] = Task::join(sums[k], swap_atomically(of_group[k * teams + other], 0.0));
      }
      totals.add_up(team, sums, JoinOf<Task>{});
      if (me == 0) swap_atomically(partial.arrivals[group], 0);
    }
    if (me == 0) task.finish(group, sums);
  }
};

template <class Task>
void launch_sum(const char* label, const Task& task) {
  constexpr int least_for_thread = 4;
  if (task.groups == 0) return;
  const PartialSums partial = partial_sums();
  const int teams =
      std::max(1, std::min(task.size / (least_for_thread * device_team_size), partial.most_teams / task.groups));
  launch(label, teams_of<device_team_size, TeamTotals>(task.groups * teams), SumKernel<Task>{task, teams, partial});
}

/// Runs a summation on so many elements in all. One team takes as long for a group as for a few hundred of those.
template <class Task>
void submit_sum(const char* label, const Task& task, std::int64_t elements) {
  joins_batch(elements + std::int64_t{device_team_size} * (task.groups - 1)) ? add_to_batch(task)
                                                                             : launch_sum(label, task);
}

#endif

/// For a sum that is read at once, and has no place of its own.
const Sums& spare_sums();

}  // namespace tuisku
