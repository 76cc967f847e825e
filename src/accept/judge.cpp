#include "src/accept/judge.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace tuisku {

double median(std::vector<double> values) {
  values.erase(std::remove_if(values.begin(), values.end(), [](double value) { return std::isnan(value); }),
               values.end());
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ptrdiff_t(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

Ranking rank_by_speed(const std::function<std::vector<double>()>& round, double band, int most_rounds,
                      const std::set<int>& named, const std::function<bool(int)>& late) {
  Ranking ranking;
  do {
    const std::vector<double> speeds = round();
    ranking.speeds.resize(speeds.size());
    for (std::size_t rank = 0; rank < speeds.size(); ++rank)
      ranking.speeds[rank] = std::max(ranking.speeds[rank], speeds[rank]);
    ranking.peers = median(ranking.speeds);
    ranking.slow.clear();
    for (int rank = 0; rank < int(speeds.size()); ++rank)
      if (speeds[rank] > 0 && named.count(rank) == 0 && ranking.speeds[rank] < (1 - band) * ranking.peers)
        ranking.slow.push_back(rank);
  } while (++ranking.rounds < most_rounds && !ranking.slow.empty() && !(late && late(ranking.rounds)));
  return ranking;
}

std::vector<double> link_shares(const std::vector<LinkTiming>& links, int ranks) {
  constexpr int any_round = -1;
  std::vector<double> shares(ranks, 1);
  for (const bool within_node : {true, false}) {
    std::map<int, std::vector<double>> speeds;
    for (const LinkTiming& link : links)
      if (link.within_node == within_node)
        for (const int round : {link.round, any_round}) speeds[round].push_back(link.speed);
    // Rounds span different distances, but one of few links would be its own median.
    std::map<int, double> like;
    for (const auto& [round, values] : speeds) like[round] = median(values.size() >= 3 ? values : speeds.at(any_round));

    std::vector<double> best(ranks);
    std::vector<int> count(ranks);
    for (const LinkTiming& link : links) {
      if (link.within_node != within_node) continue;
      for (const int rank : link.ranks) {
        best[rank] = std::max(best[rank], link.speed / like[link.round]);
        ++count[rank];
      }
    }
    for (int rank = 0; rank < ranks; ++rank)
      if (count[rank] > 1) shares[rank] = std::min(shares[rank], best[rank]);
  }
  return shares;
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

std::vector<int> odd_ones_out(const std::vector<double>& answers, double tolerance) {
  const double middle = median(answers);
  std::vector<int> odd;
  for (int rank = 0; rank < int(answers.size()); ++rank)
    if (!(std::abs(answers[rank] - middle) <= tolerance * std::abs(middle))) odd.push_back(rank);
  if (2 * odd.size() < answers.size()) return odd;
  odd.resize(answers.size());
  std::iota(odd.begin(), odd.end(), 0);
  return odd;
}

}  // namespace tuisku
