// The stages of an acceptance test, in their order. Each is collective.
#pragma once

#include "src/accept/accept.hpp"
#include "src/accept/fault.hpp"
#include "src/accept/health.hpp"

namespace tuisku {

/// How much work each rank gets.
struct Workload {
  std::int64_t triad_length, symv_order;
  int gemm_tiles;
  int edge;       ///< of a rank's cube of cells
  double radius;  ///< of the coupled run's sphere on one rank, in cells
  int steps;      ///< of the coupled run

  /// `large` fills two thirds of the smallest device.
  static Workload of(const std::string& size, const MemoryLimits& limits, int ranks);

  [[nodiscard]] double screening_bytes() const;
};

/// The decks, which grow with the ranks: a closed box, the same at a size that a file system can be asked to hold, and
/// a probe in open plasma.
Plan closed_box(const Communicator& comm, const Workload& load, const Planning& machine = {});
Plan stored_box(const Communicator& comm, const Workload& load, const Planning& machine);
Plan coupled_probe(const Communicator& comm, const Workload& load, const Planning& machine);

struct Acceptance {
  /// A slow rank gets this many rounds to match its peers once. On a shared host a core can be slow for ten seconds.
  static constexpr int most_rounds = 60;

  Communicator comm;
  const AcceptOptions& options;
  Workload load;
  Fault& fault;
  Findings findings{};
  EnergyMeter meter{comm};
  HealthWatch health{};

  /// Takes rounds of a test until its slow ranks are known, and records it.
  void rank(const std::string& name, const std::string& unit, const std::function<std::vector<double>()>& round) {
    std::set<int> named;
    for (const auto& suspect : findings.suspects) named.insert(suspect.first);
    const Kokkos::Timer timer;  // a very slow link makes each round long
    const auto late = [&](int rounds) { return rounds >= 10 && comm.max(timer.seconds()) > 45; };
    findings.add(name, unit, rank_by_speed(round, options.band, most_rounds, named, late));
  }
};

/// Names the ranks that share a core or a GPU.
void check_binding(Acceptance& test);

/// Every rank alone, all at once, on the same work: bandwidth, SYMV, gemm and steps, and on a GPU launches and copies.
void screen_ranks(Acceptance& test);

/// Disjoint pairs, in the rounds of `link_masks`.
void time_links(Acceptance& test);

/// An allreduce and an all-to-all, by message size.
void time_collectives(Acceptance& test);

/// One problem on all ranks, with every step's checks.
void run_coupled(Acceptance& test);

/// The files that each rank creates to time the file system's metadata.
constexpr int files_to_create(int ranks) { return std::clamp(20'000 / ranks, 1, 200); }

/// Creates those. It then writes a checkpoint, reads it back, and compares every byte.
void test_file_system(Acceptance& test);

/// In place of them all: prints their sizes and, from a reference, their time.
void plan_stages(const Communicator& comm, const AcceptOptions& options, const Workload& load);

}  // namespace tuisku
