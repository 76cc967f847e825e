// The brief search that a run on a GPU makes for the kernels that have no stored parameters.
#pragma once

#include "src/sim/planning/plan.hpp"

namespace tuisku {

/// Before the run's set-up, while the device's memory is free. It stores what it finds, and has the kernels use it.
/// Throws a Failure if a candidate's answer is wrong. Collective.
void tune_for(const Communicator& comm, const Plan& plan);

}  // namespace tuisku
