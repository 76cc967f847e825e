// The judging of ranks, on simulated machines.
#include "physics/random.hpp"
#include "src/accept/binding.hpp"
#include "src/accept/stages.hpp"
#include "tests/support/catch.hpp"

namespace tuisku::test {
namespace {

/// Chips differ by 1.5 % for good. A round's best turn loses 1 % on average, and in one round of fifty something else
/// on the node takes up to half of it.
struct Machine {
  Machine(int ranks, std::uint64_t seed) : random(seed), speeds(ranks) {
    for (double& speed : speeds) speed = 1 + 0.015 * random.normal_pair()[0];
  }

  Ranking test(int most_rounds = Acceptance::most_rounds) {
    const auto round = [this] {
      std::vector<double> measured = speeds;
      for (double& speed : measured)
        speed *= (1 + 0.01 * std::log(random.uniform())) * (random.uniform() < 0.02 ? 1 - random.uniform() / 2 : 1);
      return measured;
    };
    return rank_by_speed(round, 0.1, most_rounds);
  }

  Random random;
  std::vector<double> speeds;
};

std::vector<int> nodes_of(int ranks) {
  std::vector<int> nodes(ranks);
  for (int rank = 0; rank < ranks; ++rank) nodes[rank] = rank / 8;
  return nodes;
}

/// The links that a test of so many nodes of LUMI-G times. A package's two dies have four lanes between them, two pairs
/// have two, and the rest one or a way through another die. Each speed varies by 2 %.
std::vector<LinkTiming> lumi_links(int nodes) {
  Random random(nodes);
  std::vector<LinkTiming> links;
  const std::vector<int> masks = link_masks(8 * nodes, 8);
  for (int round = 0; round < int(masks.size()); ++round) {
    for (int a = 0; a < 8 * nodes; ++a) {
      const int b = a ^ masks[round];
      if (b < a || b >= 8 * nodes) continue;
      const bool is_double = masks[round] == 6 && a % 2 == 0;
      const double speed = a / 8 != b / 8 ? 12 : (masks[round] == 1 ? 148 : (is_double ? 76 : 38));
      links.push_back({round, {a, b}, a / 8 == b / 8, speed * (0.98 + 0.04 * random.uniform()), false});
    }
  }
  return links;
}

std::vector<int> named_by(const std::vector<LinkTiming>& links, int nodes) {
  return rank_by_speed([&] { return link_shares(links, nodes_of(8 * nodes), 0.1); }, 0.1, 1).slow;
}

}  // namespace

TEST_CASE("Healthy nodes of LUMI-G have three classes of links, and raise no alarm") {
  const int nodes = GENERATE(1, 2, 3, 100);
  const std::vector<LinkTiming> links = lumi_links(nodes);
  CHECK(named_by(links, nodes).empty());
  const std::vector<LinkClass> classes = link_classes(links, nodes_of(8 * nodes), 0.1);
  REQUIRE(classes.size() == (nodes > 1 ? 4 : 3));
  for (const auto& [n, speed, count] : {std::tuple(0, 148, 4), std::tuple(1, 76, 2), std::tuple(2, 38, 22)}) {
    CHECK(classes[n].within_node);
    CHECK(classes[n].median == Approx(speed).epsilon(0.02));
    CHECK(classes[n].links == count * nodes);
  }
}

TEST_CASE("A fast link that has fallen to a slow one's speed is named by its place, and to any other by its speed") {
  const auto [nodes, speed] =
      GENERATE(std::pair(2, 38.0), std::pair(100, 76.0), std::pair(1, 105.0), std::pair(1, 25.0));
  std::vector<LinkTiming> links = lumi_links(nodes);
  links[1].speed = speed;
  CHECK(named_by(links, nodes) == std::vector<int>{2, 3});
}

TEST_CASE("A rank whose links within its node are all slow is named without its partners") {
  const int nodes = GENERATE(1, 5);
  std::vector<LinkTiming> links = lumi_links(nodes);
  for (LinkTiming& link : links)
    if (link.within_node && (link.ranks[0] == 5 || link.ranks[1] == 5)) link.speed *= 0.7;
  CHECK(named_by(links, nodes) == std::vector<int>{5});
}

TEST_CASE("Ranks on one core or one GPU are named, and those that have room to move are not") {
  CHECK(binding_faults({{0, 0b1111, 0}, {1, 0b1111, 0}, {2, 0b0001, 0}, {3, 0b0110, 0}}).empty());
  CHECK(binding_faults({{0, 0b11, 0}, {1, 0b11, 0}, {2, 0b11, 0}}).at(1) ==
        "binding: it shares 2 cores with ranks 0, 2");
  CHECK(binding_faults({{8, 0b01, 1}, {9, 0b01, 2}, {10, 0b10, 3}, {11, 0b100, 3}, {12, 0b1000, 4}}) ==
        std::map<int, std::string>{{8, "binding: it shares one core with rank 9"},
                                   {9, "binding: it shares one core with rank 8"},
                                   {10, "binding: it shares its GPU with rank 11"},
                                   {11, "binding: it shares its GPU with rank 10"}});
}

TEST_CASE("A GPU's worst figures are kept, and only new errors that it could not correct make it wrong") {
  GpuHealth now{40, 500, 3, 1};
  HealthWatch watch([&] { return now; });
  for (const GpuHealth& later : {GpuHealth{82, 1700, 3, 1}, GpuHealth{75, 1450, 8, 1}}) {
    now = later;
    watch.sample();
  }
  const Communicator alone(MPI_COMM_SELF);
  Findings findings;
  watch.report(alone, findings);
  const auto [celsius, megahertz, corrected, uncorrected] = findings.health.at(0);
  CHECK(std::array{celsius, megahertz, corrected, uncorrected} == std::array{82.0, 1450.0, 5.0, 0.0});
  CHECK(findings.suspects.empty());
  now.uncorrected = 2;
  watch.report(alone, findings);
  CHECK(findings.suspects.at(0).wrong);
  CHECK_FALSE(findings.report.checks.at(0).passed());
}

TEST_CASE("24,000 healthy ranks raise no alarm, thanks to the retests, and the slow among them are named") {
  Machine machine(24'000, GENERATE(range(0, 10)));
  CHECK(machine.test().slow.empty());
  CHECK(machine.test(1).slow.size() > 100);
  machine.speeds[7] = 0.88;
  machine.speeds[23'999] = 0.5;
  CHECK(machine.test().slow == std::vector<int>{7, 23'999});
}

TEST_CASE("Two ranks are held to the faster, and one that cannot take the test is not called slow") {
  CHECK(rank_by_speed([] { return std::vector{1.0, 0.85}; }, 0.1, 3).slow == std::vector<int>{1});
  CHECK(rank_by_speed([] { return std::vector{0.0, 0.85}; }, 0.1, 3).slow.empty());
}

TEST_CASE("A node's slow network card, and a rank that garbles its messages, are told from their partners") {
  constexpr int per_node = 8, ranks = 37 * per_node + 1, slow_node = 4, garbler = 0;
  std::vector<LinkTiming> links;
  for (int round = 0; 1 << round < ranks; ++round) {
    for (int a = 0; a < ranks; ++a) {
      const int b = a ^ 1 << round;
      if (b < a || b >= ranks) continue;
      const bool within = a / per_node == b / per_node,
                 slowed = !within && (a / per_node == slow_node || b / per_node == slow_node);
      links.push_back({round, {a, b}, within, (within ? 100.0 : 30.0 - 2 * round) * (slowed ? 0.8 : 1), a == garbler});
    }
  }
  const std::vector<double> shares = link_shares(links, nodes_of(ranks), 0.1);
  for (int rank = 0; rank < ranks; ++rank) CHECK(shares[rank] == Approx(rank / per_node == slow_node ? 0.8 : 1));
  CHECK(wrong_ends(links) == std::set{garbler});
}

TEST_CASE("Answers that differ name the minority, or all where there is no majority") {
  CHECK(odd_ones_out({1, 1 + 1e-12, 1}, 1e-9).empty());
  CHECK(odd_ones_out({1, 1 + 1e-8, 1, std::nan(""), 1}, 1e-9) == std::vector<int>{1, 3});
  CHECK(odd_ones_out({1, 2}, 1e-9) == std::vector<int>{0, 1});
}

TEST_CASE("An injected slow rank waits after a kernel for as long as that took") {
  const Fault fault(Communicator(MPI_COMM_SELF), "slow:0");
  const Kokkos::Timer timer;
  double kernel_seconds = 0;
  Kokkos::parallel_for("tuisku::test::nap", Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 1), [&](int) {
    const Kokkos::Timer nap;
    while ((kernel_seconds = nap.seconds()) < 0.02) continue;
  });
  CHECK(timer.seconds() >= 2 * kernel_seconds);  // a bound that no load on the machine can break
}

}  // namespace tuisku::test
