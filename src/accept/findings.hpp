// What an acceptance test has found so far. All ranks hold the same.
#pragma once

#include <map>

#include "src/accept/judge.hpp"
#include "src/accept/link_classes.hpp"
#include "src/io/log.hpp"
#include "src/io/report/vendor_gpus.hpp"

namespace tuisku {

struct Suspect {
  bool wrong;
  std::string detail;
};

struct Findings {
  struct AtSize {
    double bytes, seconds;
  };
  /// One test's speeds: every rank's in the latest pass, and the peers' in each pass.
  struct Speeds {
    std::string name, unit;
    std::vector<double> by_rank, by_pass;
    std::vector<AtSize> by_size;  ///< of a collective, in the latest pass
  };

  Report report;
  std::vector<Speeds> speeds;
  std::map<int, Suspect> suspects;
  std::vector<double> step_seconds, link_latencies;
  std::vector<LinkClass> link_classes;
  std::vector<GpuHealth> health;                ///< of each rank: its worst figures, and the errors since the start
  std::optional<int> badly_bound;               ///< ranks, once that has been checked
  std::map<std::string, double> stage_seconds;  ///< over all passes
  std::int64_t surface_points = 0;              ///< of the coupled run

  /// A wrong answer replaces a rank's slowness; otherwise its first fault stands.
  void blame(int rank, bool wrong, const std::string& detail);

  /// Keeps the worst value of each name.
  void check(const Check& check);

  /// Records a test's speeds, and blames its slow ranks.
  Speeds& add(const std::string& name, const std::string& unit, const Ranking& ranking);
};

}  // namespace tuisku
