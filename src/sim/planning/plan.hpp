// Everything about a run that is known before anything large is allocated.
#pragma once

#include "src/sim/bodies/bodies.hpp"
#include "src/sim/planning/estimate.hpp"

namespace tuisku {

struct RunOptions {
  std::string deck, output, plan;
  std::vector<std::string> overrides;
  bool dry_run = false, restart = false, weak = false, strict = false;
  double memory = 0;  ///< the share of each device to fill, or zero
  int ranks = 0;      ///< that a dry run plans for, or zero
};

struct Plan {
  Deck deck;  ///< at the size that runs
  Problem problem;
  Bodies bodies;
  int ranks;
  Int3 parts;
  MemoryEstimate memory;
  bool resumable;      ///< run with --restart
  Json growth, rules;  ///< as the report gives them
  Warnings warnings;
  bool strict;  ///< a warning ends the run

  [[nodiscard]] std::filesystem::path directory() const {
    return deck.values["output"]["directory"].get<std::string>();
  }
  [[nodiscard]] Partition partition() const { return {problem.mesh, parts}; }
};

/// A dry run may plan for ranks that it does not have. Its conductors, and those of a plan that cannot fit in memory,
/// may be only estimated. Collective.
Plan make_plan(const Communicator& comm, Deck deck, const RunOptions& options = {});

}  // namespace tuisku
