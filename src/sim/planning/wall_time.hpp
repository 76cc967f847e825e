// A run's wall time, from an earlier run's on the same kind of machine. Each phase is scaled by its own work on the
// fullest rank, so the iterations of a step and the efficiency are taken to stay as they were.
#pragma once

#include "src/sim/planning/plan.hpp"

namespace tuisku {

struct WallTime {
  double setup, loop, output;

  [[nodiscard]] double total() const { return setup + loop + output; }
};

/// The part of a run's report that `estimate_wall_time` reads.
Json timing_of(const Json& report);

/// Throws a Failure, which starts with `file`, if the report is of no run that has the plan's phases.
WallTime estimate_wall_time(const Plan& plan, const Json& report, const std::string& file);

}  // namespace tuisku
