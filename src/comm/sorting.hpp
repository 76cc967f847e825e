// Sorting things that are spread over the ranks, without any rank holding them all.
#pragma once

#include <algorithm>

#include "src/comm/communicator.hpp"

namespace tuisku {

/// Sorts all ranks' items, no two of which may be equal, and sends the n-th to rank_of(n). Returns this rank's, in
/// their order. Collective.
template <class T, class Less, class RankOf>
std::vector<T> sort_over_ranks(const Communicator& comm, std::vector<T> items, Less less, RankOf rank_of) {
  constexpr std::int64_t least_share = 1024, samples_per_share = 8;
  std::sort(items.begin(), items.end(), less);
  const std::int64_t total = comm.sum(std::int64_t(items.size()));
  const std::int64_t sorters = std::clamp<std::int64_t>(total / least_share, 1, comm.size());

  // A sample sort. Each rank takes up the count where the one before left off, so that one with few items has its say.
  const std::int64_t stride = std::max<std::int64_t>(1, total / (samples_per_share * sorters));
  std::vector<T> samples;
  for (auto n = std::size_t(stride - 1 - comm.sum_before(std::int64_t(items.size())) % stride); n < items.size();
       n += stride)
    samples.push_back(items[n]);
  samples = comm.all_gather(samples);
  std::sort(samples.begin(), samples.end(), less);
  ByRank<T> out;
  for (const T& item : items) {
    const std::int64_t below = std::lower_bound(samples.begin(), samples.end(), item, less) - samples.begin();
    out[int(below * sorters / std::int64_t(samples.size() + 1))].push_back(item);
  }
  items = joined(comm.deliver(out));
  std::sort(items.begin(), items.end(), less);

  out.clear();
  std::int64_t place = comm.sum_before(std::int64_t(items.size()));
  for (const T& item : items) out[rank_of(place++)].push_back(item);
  return joined(comm.deliver(out));
}

}  // namespace tuisku
