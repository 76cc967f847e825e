// What a dry run can count of a rank's work, for models of machines that it does not have.
#pragma once

#include "src/sim/planning/plan.hpp"

namespace tuisku {

/// The file of `--plan`. Counts for one rank are the largest that any has. Collective.
Json plan_counts(const Communicator& comm, const Plan& plan);

}  // namespace tuisku
