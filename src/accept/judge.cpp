#include "src/accept/judge.hpp"

#include <algorithm>
#include <cmath>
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
