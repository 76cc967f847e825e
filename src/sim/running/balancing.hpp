// Whether a run should move its cuts.
#pragma once

#include "src/comm/balance.hpp"
#include "src/sim/planning/plan.hpp"
#include "src/sim/stepping/simulation.hpp"

namespace tuisku {

/// Other cuts, if they fit in memory and the steps that are left repay the move. The work is counted and not timed, so
/// that a run can be repeated, and a slow device still shows. Collective.
std::optional<Balance> worthwhile_balance(const Plan& plan, const Domain& domain, const Simulation& simulation);

}  // namespace tuisku
