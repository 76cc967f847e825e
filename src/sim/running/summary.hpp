// A run's log: its sizes and the numbers that follow from the deck, and at the end its results.
#pragma once

#include "src/io/log.hpp"
#include "src/sim/planning/plan.hpp"

namespace tuisku {

void print_summary(const Log& log, const Plan& plan, bool memory_in_detail);
void print_results(const Log& log, const Plan& plan, const Report& report, const Json& json);

}  // namespace tuisku
