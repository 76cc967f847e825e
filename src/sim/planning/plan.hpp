// Everything about a run that is known before anything large is allocated.
#pragma once

#include "src/comm/memory.hpp"
#include "src/deck/rules/run_rules.hpp"
#include "src/sim/bodies/bodies.hpp"
#include "src/sim/planning/estimate.hpp"

namespace tuisku {

/// The machine that a command is for: this one or, in a dry run, any.
struct Planning {
  bool dry_run = false;
  int ranks = 0;             ///< that a dry run plans for, or zero
  double device_memory = 0;  ///< the bytes of each rank, or zero. Outside a dry run it can only lower the real ones
  std::string reference;     ///< an earlier report, by which a dry run estimates the time

  [[nodiscard]] int ranks_for(const Communicator& comm) const { return ranks > 0 ? ranks : comm.size(); }
  /// Collective.
  [[nodiscard]] MemoryLimits limits(const Communicator& comm) const;
};

struct Plan;

struct RunOptions : Planning {
  std::string deck, output, plan, declared_class = "baseline";
  std::vector<std::string> overrides;
  bool restart = false, weak = false, strict = false;
  bool strong = false, as_cube = false;  ///< of the suite: see Conduct and Sizing
  double memory = 0;                     ///< the share of each device to fill, or zero
  /// Called with the plan of a run that is about to be set up.
  std::function<void(const Communicator&, const Plan&)> before_setup = [](const Communicator&, const Plan&) {};
};

/// The report's `growth`.
struct GrowthSummary {
  bool weak;
  double memory;  ///< or zero
  int factor;
  double conductor_scale;
  bool conductors_cramped;
  std::vector<std::string> checks_left_out;
};
void to_json(Json& json, const GrowthSummary& growth);

struct Plan {
  Deck deck;  ///< at the size that runs
  Problem problem;
  Bodies bodies;
  int ranks;
  Partition partition;
  MemoryEstimate memory;
  MemoryLimits limits;
  CheckpointEstimate checkpoint;
  std::optional<GrowthSummary> growth;
  std::optional<RunClass> run_class;
  Warnings warnings;
  bool resumable;  ///< run with --restart
  bool strict;     ///< any warning ends the run at once, whatever the deck allows

  [[nodiscard]] const std::filesystem::path& directory() const { return deck.output.directory; }
};

/// A dry run may plan for ranks that it does not have. Its conductors, and those of a plan that cannot fit in memory,
/// may be only estimated. Collective.
Plan make_plan(const Communicator& comm, Deck deck, const RunOptions& options = {});

}  // namespace tuisku
