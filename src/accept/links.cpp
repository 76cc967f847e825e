#include <numeric>

#include "kernels/grid/algebra.hpp"
#include "src/accept/stages.hpp"

namespace tuisku {
namespace {

constexpr std::size_t message_doubles = 1 << 19;

struct LinkResult {
  double gb_per_s = 0, latency = 0;  ///< zero for a rank without a partner
  bool wrong = false;
};

std::vector<double> message_of(int rank) {
  std::vector<double> values(message_doubles);
  std::iota(values.begin(), values.end(), rank + 1 / 3.0);
  return values;
}

/// Both partners send at once; the best of several turns counts.
LinkResult time_link(const Communicator& comm, int partner) {
  const Vector out = to_device("tuisku::accept::sent", message_of(comm.rank())),
               in = zeros<double>("tuisku::accept::received", message_doubles);
  comm.barrier();
  if (partner < 0) return {};
  PendingExchange pending;
  const auto best_seconds = [&](std::size_t doubles, int turns) {
    double best = std::numeric_limits<double>::infinity();
    for (int turn = 0; turn < turns; ++turn) {
      const Kokkos::Timer timer;
      for (int both = 0; both < 2; ++both) {  // the second cannot start until the partner has joined the first
        comm.start_exchange({{partner, 0, out.data(), doubles * sizeof(double)}},
                            {{partner, 0, in.data(), doubles * sizeof(double)}}, pending);
        comm.finish_exchange(pending);
      }
      best = std::min(best, timer.seconds() / 2);
    }
    return best;
  };
  const double latency = best_seconds(1, 50), seconds = best_seconds(message_doubles, 10);
  return {1e-9 * message_doubles * sizeof(double) / seconds, latency, to_host(in) != message_of(partner)};
}

/// Each rank's node, by the first rank on it.
std::vector<int> nodes_of(const Communicator& comm) {
  return comm.all_gather(std::vector{comm.node().min(comm.rank())});
}

}  // namespace

void time_links(Acceptance& test) {
  const Communicator& comm = test.comm;
  if (comm.size() == 1) return;
  Findings& findings = test.findings;
  const std::vector<int> nodes = nodes_of(comm), masks = link_masks(comm.size(), comm.max(comm.node().size()));
  const auto is_global = [](int mask) { return (mask & (mask - 1)) == 0; };
  const auto partner_of = [&](int rank, int mask) {
    const int other = rank ^ mask;
    return other < comm.size() && (is_global(mask) || nodes[other] == nodes[rank]) ? other : -1;
  };
  std::vector<LinkTiming> links, wrong;  // the first have each link's best speed
  const auto all_rounds = [&] {
    double slowest_round = std::numeric_limits<double>::infinity();
    findings.link_latencies.clear();
    std::size_t next = 0;
    for (int round = 0; round < int(masks.size()); ++round) {
      const std::vector<LinkResult> found =
          comm.all_gather(std::vector{time_link(comm, partner_of(comm.rank(), masks[round]))});
      std::vector<double> speeds, latencies;
      for (int a = 0; a < comm.size(); ++a) {
        const int b = partner_of(a, masks[round]);
        if (b < a) continue;
        if (next == links.size()) links.push_back({round, {a, b}, nodes[a] == nodes[b], 0, false});
        LinkTiming& link = links[next++];
        link.speed = std::max(link.speed, std::min(found[a].gb_per_s, found[b].gb_per_s));
        link.wrong = found[a].wrong || found[b].wrong;
        if (link.wrong) wrong.push_back(link);
        speeds.push_back(link.speed);
        latencies.push_back(found[a].latency);
      }
      if (!is_global(masks[round])) continue;
      findings.link_latencies.push_back(median(latencies));
      slowest_round = std::min(slowest_round, median(speeds));
    }
    std::vector<double> speeds = link_shares(links, nodes, test.options.band);
    for (double& speed : speeds) speed *= slowest_round;
    return speeds;
  };
  test.rank("links", "GB/s", all_rounds);
  findings.link_classes = link_classes(links, nodes, test.options.band);
  findings.check({"links that delivered wrongly", double(wrong.size()), 0, 0});
  for (const int rank : wrong_ends(wrong)) findings.blame(rank, true, "links: its messages arrived wrong");
}

}  // namespace tuisku
