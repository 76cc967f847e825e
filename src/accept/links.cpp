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
  if (partner >= comm.size()) return {};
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

}  // namespace

void time_links(Acceptance& test) {
  const Communicator& comm = test.comm;
  if (comm.size() == 1) return;
  Findings& findings = test.findings;
  const std::vector<double> hosts = comm.from_every_rank(double(std::hash<std::string>()(host_name()) >> 11));
  std::vector<LinkTiming> wrong;
  const auto all_rounds = [&] {
    std::vector<LinkTiming> links;
    double slowest_round = std::numeric_limits<double>::infinity();
    findings.link_latencies.clear();
    for (int round = 0; (std::int64_t{1} << round) < comm.size(); ++round) {
      const LinkResult own = time_link(comm, comm.rank() ^ 1 << round);
      const std::vector<double> speeds = comm.from_every_rank(own.gb_per_s),
                                latencies = comm.from_every_rank(own.latency),
                                faults = comm.from_every_rank(double(own.wrong));
      std::vector<double> paired_speeds, paired_latencies;
      for (int a = 0; a < comm.size(); ++a) {
        const int b = a ^ 1 << round;
        if (b < a || b >= comm.size()) continue;
        links.push_back(
            {round, {a, b}, hosts[a] == hosts[b], std::min(speeds[a], speeds[b]), faults[a] + faults[b] > 0});
        if (links.back().wrong) wrong.push_back(links.back());
        paired_speeds.push_back(links.back().speed);
        paired_latencies.push_back(latencies[a]);
      }
      findings.link_latencies.push_back(median(paired_latencies));
      slowest_round = std::min(slowest_round, median(paired_speeds));
    }
    std::vector<double> speeds = link_shares(links, comm.size());
    for (double& speed : speeds) speed *= slowest_round;
    return speeds;
  };
  test.rank("links", "GB/s", all_rounds);
  findings.check({"links that delivered wrongly", double(wrong.size()), 0, 0});
  for (const int rank : wrong_ends(wrong)) findings.blame(rank, true, "links: its messages arrived wrong");
}

}  // namespace tuisku
