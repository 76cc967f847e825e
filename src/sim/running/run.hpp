// `tuisku DECK`: from the file to the figure of merit.
#pragma once

#include "src/base/failure.hpp"
#include "src/sim/planning/plan.hpp"

namespace tuisku {

/// Throws a Failure for every outcome but a valid run, once the report is written.
void run_deck(const Communicator& comm, const RunOptions& options);

}  // namespace tuisku
