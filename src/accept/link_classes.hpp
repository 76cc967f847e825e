// A node's links differ by design, as LUMI-G's do at 148, 76 and 38 GB/s. So each is judged within its class.
#pragma once

#include <array>
#include <set>
#include <vector>

namespace tuisku {

/// One pair's exchange.
struct LinkTiming {
  int round;
  std::array<int, 2> ranks;
  bool within_node;
  double speed;
  bool wrong;
};

/// The partner of a rank is that rank XOR a round's mask. The first rounds have the powers of two. The others join the
/// rest of the pairs within a node of up to eight ranks, and only those.
std::vector<int> link_masks(int ranks, int most_on_a_node);

/// The speed that each link should have. Between nodes, it is the median of its round. Within a node, it is that of the
/// same place in every node. A link with no such peer counts as sound if others far from it are as slow, to within
/// `band`, and otherwise belongs to the next faster class. `nodes` numbers each rank's node.
std::vector<double> class_speeds(const std::vector<LinkTiming>& links, const std::vector<int>& nodes, double band);

/// Each rank's links over their classes, at most 1. A slow link within a node counts for the end whose other links are
/// slower, or for both. Between nodes a rank counts by its best link, and only if it has two or more.
std::vector<double> link_shares(const std::vector<LinkTiming>& links, const std::vector<int>& nodes, double band);

struct LinkClass {
  bool within_node;
  double median;
  int links;
};
/// Classes that are within a fifth of each other count as one. Those within a node come first, and the fastest first.
std::vector<LinkClass> link_classes(const std::vector<LinkTiming>& links, const std::vector<int>& nodes, double band);

/// Of each link that delivered wrongly, the end that has more such links, or both.
std::set<int> wrong_ends(const std::vector<LinkTiming>& links);

}  // namespace tuisku
