// What a finished run's history shows: its checks, its means, and the warnings that those give.
#pragma once

#include "src/sim/diagnostics/settling.hpp"
#include "src/sim/planning/plan.hpp"

namespace tuisku {

struct Evidence {
  Table history, summed;  ///< on the root; the second has the means of StepMeans
  double wall_field;      ///< see box_watch.hpp
  std::optional<Warning> attraction, far_walls;
};

/// Only the root gets the means. All ranks get the checks and the warnings. Collective.
void conclude(const Communicator& comm, const Plan& plan, const Evidence& evidence, const Settling& settling,
              Report& report);

}  // namespace tuisku
