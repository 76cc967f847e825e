// `tuisku accept`: whether a machine computes rightly and fast enough, and which ranks do not.
#pragma once

#include "src/sim/planning/plan.hpp"

namespace tuisku {

struct AcceptOptions : Planning {
  std::string size = "small", inject, output = "accept.out";
  double band = 0.1, minutes = 0, timeout = 300;
  bool skips_file_system = false;
};

/// Throws a Failure for every outcome but a pass, once the reports are written.
void run_acceptance(const Communicator& comm, const AcceptOptions& options);

}  // namespace tuisku
