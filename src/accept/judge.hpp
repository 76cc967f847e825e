// From every rank's speeds and answers to the ranks that stand out.
#pragma once

#include <functional>
#include <set>
#include <vector>

namespace tuisku {

/// The upper of the middle two, so that on two ranks it is the faster.
double median(std::vector<double> values);

struct Ranking {
  std::vector<double> speeds;  ///< each rank's best
  double peers = 0;            ///< their median
  std::vector<int> slow;
  int rounds = 0;
};

/// Noise only ever slows a rank, so its best turn counts. While any rank is more than `band` under its peers, all take
/// another round, up to `most_rounds` or until it is `late`. A speed of zero, from a rank that cannot take the test, is
/// not judged, and no round is taken for the ranks already `named`.
Ranking rank_by_speed(const std::function<std::vector<double>()>& round, double band, int most_rounds,
                      const std::set<int>& named = {}, const std::function<bool(int rounds)>& late = nullptr);

/// The ranks whose answers differ from the median by more than a relative tolerance; all of them, if that leaves no
/// majority.
std::vector<int> odd_ones_out(const std::vector<double>& answers, double tolerance);

}  // namespace tuisku
