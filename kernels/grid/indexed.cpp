#include "kernels/grid/indexed.hpp"

#include <numeric>

namespace tuisku {

template <class T>
void gather(const Array<T>& from, const Array<int>& indices, const Array<T>& buffer) {
  Kokkos::parallel_for(
      "tuisku::exchange::gather", Range(0, indices.size()),
      KOKKOS_LAMBDA(std::int64_t n) { buffer(n) = from(indices(n)); });
}

template <class T>
void scatter(const Array<T>& buffer, const Array<int>& indices, const Array<T>& to) {
  Kokkos::parallel_for(
      "tuisku::exchange::scatter", Range(0, indices.size()),
      KOKKOS_LAMBDA(std::int64_t n) { to(indices(n)) = buffer(n); });
}

template <class T>
void scatter_sum(const Array<T>& buffer, const SumPlan& plan, const Array<T>& to, T scale) {
  Kokkos::parallel_for(
      "tuisku::exchange::sum", Range(0, plan.targets.size()), KOKKOS_LAMBDA(std::int64_t n) {
        T total = 0;
        for (int k = plan.first(n); k < plan.first(n + 1); ++k) total += buffer(plan.slots(k));
        to(plan.targets(n)) += scale * total;
      });
}

template <class T>
void clear(const Array<int>& indices, const Array<T>& to) {
  if (indices.size() == 0) return;
  Kokkos::parallel_for(
      "tuisku::exchange::clear", Range(0, indices.size()), KOKKOS_LAMBDA(std::int64_t n) { to(indices(n)) = 0; });
}

SumPlan plan_sum(const std::vector<int>& targets) {
  std::vector<int> slots(targets.size()), distinct, first;
  std::iota(slots.begin(), slots.end(), 0);
  std::stable_sort(slots.begin(), slots.end(), [&](int a, int b) { return targets[a] < targets[b]; });
  for (int k = 0; k < int(slots.size()); ++k) {
    if (k > 0 && targets[slots[k]] == distinct.back()) continue;
    distinct.push_back(targets[slots[k]]);
    first.push_back(k);
  }
  first.push_back(int(slots.size()));
  return {to_device("tuisku::exchange::targets", distinct), to_device("tuisku::exchange::first", first),
          to_device("tuisku::exchange::slots", slots)};
}

template void gather(const Array<float>&, const Array<int>&, const Array<float>&);
template void gather(const Array<double>&, const Array<int>&, const Array<double>&);
template void scatter(const Array<float>&, const Array<int>&, const Array<float>&);
template void scatter(const Array<double>&, const Array<int>&, const Array<double>&);
template void scatter_sum(const Array<float>&, const SumPlan&, const Array<float>&, float);
template void scatter_sum(const Array<double>&, const SumPlan&, const Array<double>&, double);
template void clear(const Array<int>&, const Array<float>&);
template void clear(const Array<int>&, const Array<double>&);

}  // namespace tuisku
