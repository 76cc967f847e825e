#include "src/accept/link_classes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "src/accept/judge.hpp"

namespace tuisku {
namespace {

/// For a link that has no peer in another node, from the other links of its own.
double by_speeds(const LinkTiming& link, const std::vector<const LinkTiming*>& of_node, double band) {
  std::array<bool, 2> is_in_all{true, true};
  double faster = HUGE_VAL;
  for (const LinkTiming* other : of_node) {
    if ((1 - band) * other->speed > link.speed)
      faster = std::min(faster, other->speed);
    else if (other->speed >= (1 - band) * link.speed)
      for (const int end : {0, 1})
        is_in_all[end] = is_in_all[end] && std::count(other->ranks.begin(), other->ranks.end(), link.ranks[end]) > 0;
  }
  return (is_in_all[0] || is_in_all[1]) && faster < HUGE_VAL ? faster : link.speed;
}

}  // namespace

std::vector<int> link_masks(int ranks, int most_on_a_node) {
  std::vector<int> masks;
  for (std::int64_t mask = 1; mask < ranks; mask *= 2) masks.push_back(int(mask));
  for (const int mask : {3, 5, 6, 7})
    if ((mask < 4 ? 2 : 4) < most_on_a_node) masks.push_back(mask);
  return masks;
}

std::vector<double> class_speeds(const std::vector<LinkTiming>& links, const std::vector<int>& nodes, double band) {
  constexpr int any_round = -1;
  std::map<int, int> sizes;
  std::vector<int> places;
  places.reserve(nodes.size());
  for (const int node : nodes) places.push_back(sizes[node]++);
  using Key = std::array<int, 4>;
  const auto key_of = [&](const LinkTiming& link) {
    const auto [a, b] = link.ranks;
    return link.within_node ? Key{0, sizes[nodes[a]], places[a], places[b]} : Key{1, link.round};
  };
  std::map<Key, std::vector<double>> speeds;
  std::map<int, std::vector<const LinkTiming*>> by_node;
  for (const LinkTiming& link : links) {
    speeds[key_of(link)].push_back(link.speed);
    if (link.within_node)
      by_node[nodes[link.ranks[0]]].push_back(&link);
    else
      speeds[{1, any_round}].push_back(link.speed);
  }
  std::map<Key, double> medians;
  for (const auto& [key, values] : speeds) medians[key] = median(values);

  std::vector<double> expected;
  for (const LinkTiming& link : links) {
    const Key key = key_of(link);
    const std::size_t peers = speeds[key].size();
    if (link.within_node)
      expected.push_back(peers > 1 ? medians[key] : by_speeds(link, by_node[nodes[link.ranks[0]]], band));
    else  // rounds span different distances, but one of few links would be its own median
      expected.push_back(medians[peers >= 3 ? key : Key{1, any_round}]);
  }
  return expected;
}

std::vector<double> link_shares(const std::vector<LinkTiming>& links, const std::vector<int>& nodes, double band) {
  const std::vector<double> expected = class_speeds(links, nodes, band);
  std::vector<double> shares(nodes.size(), 1), best_between(nodes.size());
  std::vector<int> between(nodes.size()), slow_within(nodes.size());
  for (std::size_t n = 0; n < links.size(); ++n) {
    const double share = links[n].speed / expected[n];
    for (const int rank : links[n].ranks) {
      if (links[n].within_node) {
        slow_within[rank] += int(share < 1 - band);
      } else {
        best_between[rank] = std::max(best_between[rank], share);
        ++between[rank];
      }
    }
  }
  for (std::size_t n = 0; n < links.size(); ++n)
    for (const int end : {0, 1})
      if (const int rank = links[n].ranks[end];
          links[n].within_node && slow_within[rank] >= slow_within[links[n].ranks[1 - end]])
        shares[rank] = std::min(shares[rank], links[n].speed / expected[n]);
  for (std::size_t rank = 0; rank < shares.size(); ++rank)
    if (between[rank] > 1) shares[rank] = std::min(shares[rank], best_between[rank]);
  return shares;
}

std::vector<LinkClass> link_classes(const std::vector<LinkTiming>& links, const std::vector<int>& nodes, double band) {
  const std::vector<double> expected = class_speeds(links, nodes, band);
  std::vector<std::tuple<bool, double, double>> sorted;
  sorted.reserve(links.size());
  for (std::size_t n = 0; n < links.size(); ++n) sorted.emplace_back(links[n].within_node, expected[n], links[n].speed);
  std::sort(sorted.rbegin(), sorted.rend());
  std::vector<LinkClass> classes;
  for (auto link = sorted.begin(); link != sorted.end();) {
    const auto [within_node, fastest, own] = *link;
    std::vector<double> speeds;
    for (; link != sorted.end() && std::get<0>(*link) == within_node && std::get<1>(*link) >= 0.8 * fastest; ++link)
      speeds.push_back(std::get<2>(*link));
    classes.push_back({within_node, median(speeds), int(speeds.size())});
  }
  return classes;
}

std::set<int> wrong_ends(const std::vector<LinkTiming>& links) {
  std::map<int, int> count;
  for (const LinkTiming& link : links)
    for (const int rank : link.ranks) count[rank] += int(link.wrong);
  std::set<int> ends;
  for (const LinkTiming& link : links)
    for (const int end : {0, 1})
      if (link.wrong && count[link.ranks[end]] >= count[link.ranks[1 - end]]) ends.insert(link.ranks[end]);
  return ends;
}

}  // namespace tuisku
