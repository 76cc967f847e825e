// From every rank's speeds and answers to the ranks that stand out.
#pragma once

#include <array>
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

/// One pair's exchange in one round.
struct LinkTiming {
  int round;
  std::array<int, 2> ranks;
  bool within_node;
  double speed;
  bool wrong;
};

/// Each rank's links over their like, at most 1: those of the same round that also stay in a node, or also leave it.
/// A link has two ends, so a rank counts by its best of each kind, and only where it has two or more of that kind.
std::vector<double> link_shares(const std::vector<LinkTiming>& links, int ranks);

/// Of each link that delivered wrongly, the end that has more such links, or both.
std::set<int> wrong_ends(const std::vector<LinkTiming>& links);

/// The ranks whose answers differ from the median by more than a relative tolerance; all of them, if that leaves no
/// majority.
std::vector<int> odd_ones_out(const std::vector<double>& answers, double tolerance);

}  // namespace tuisku
