// `tuisku suite`: fixed work at a fixed size for each device, and one score for the machine.
#pragma once

#include "src/sim/planning/plan.hpp"

namespace tuisku {

struct SuiteOptions : RunOptions {
  std::string size;  ///< or nothing, for the largest that fits
  bool score_only = false;
  int repeats = 3;  ///< of the scored size
  int copies = 0;   ///< of `--strong`, or zero
  double pass_mark = 0;
};

std::vector<std::string> suite_size_names();

/// Throws a Failure for every outcome but a score that passes, once the reports are written.
void run_suite(const Communicator& comm, const SuiteOptions& options);

}  // namespace tuisku
