// The stages of an acceptance test, in their order. Each is collective.
#pragma once

#include "src/accept/fault.hpp"
#include "src/accept/findings.hpp"
#include "src/sim/planning/plan.hpp"

namespace tuisku {

/// How much work each rank gets.
struct Workload {
  std::int64_t triad_length, symv_order;
  int gemm_tiles;
  int edge;       ///< of a rank's cube of cells
  double radius;  ///< of the coupled run's sphere on one rank, in cells
  int steps;      ///< of the coupled run

  /// `large` fills two thirds of the smallest device.
  static Workload of(const Communicator& comm, const std::string& size);

  [[nodiscard]] double screening_bytes() const;
};

/// The decks: a closed box for one rank, and a probe in open plasma that grows with the ranks.
Plan closed_box(const Communicator& alone, const Workload& load);
Plan coupled_probe(const Communicator& comm, const Workload& load);

struct Acceptance {
  /// A slow rank gets this many rounds to match its peers once. On a shared host a core can be slow for ten seconds.
  static constexpr int most_rounds = 60;

  Communicator comm;
  Workload load;
  double band;
  Fault& fault;
  Findings findings;

  /// Takes rounds of a test until its slow ranks are known, and records it.
  void rank(const std::string& name, const std::string& unit, const std::function<std::vector<double>()>& round) {
    std::set<int> named;
    for (const auto& suspect : findings.suspects) named.insert(suspect.first);
    findings.add(name, unit, rank_by_speed(round, band, most_rounds, named));
  }
};

/// Every rank alone, all at once, on the same work: bandwidth, SYMV, gemm and steps.
void screen_ranks(Acceptance& test);

/// Disjoint pairs, in ⌈log₂ ranks⌉ rounds.
void time_links(Acceptance& test);

/// One problem on all ranks, with every step's checks.
void run_coupled(Acceptance& test);

}  // namespace tuisku
