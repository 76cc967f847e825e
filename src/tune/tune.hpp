// `tuisku tune`: searches the kernels' parameters, and stores the best for later runs.
#pragma once

#include "src/bench/bench.hpp"

namespace tuisku {

/// `which` is symv, deposit, stencil or empty. Throws a Failure if a candidate's answer is wrong, and then stores
/// nothing.
void run_tuning(const Communicator& comm, const BenchOptions& options);

}  // namespace tuisku
