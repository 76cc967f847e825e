// What one iteration of a step's solve asks of the network and the device, counted before any run.
#pragma once

#include "src/sim/planning/plan.hpp"

namespace tuisku {

/// Of one rank. A test holds them to what real runs count.
struct IterationCounts {
  int exchanges = 0;
  int messages = 0;  ///< that it sends
  int partners = 0;  ///< that it sends to or receives from
  int reductions = 0;
  int device_waits = 0;
  int launches = 0;  ///< at the most
  int symvs = 0;
  double bytes = 0;            ///< in its messages
  double reduction_bytes = 0;  ///< its part in them
  double reduction_depth = 0;  ///< the sum over them of log₂ of their ranks
};

/// For each rank, with the plasma at its nominal density and equal shares of C. Collective.
std::vector<IterationCounts> count_iteration(const Communicator& comm, const Plan& plan);

}  // namespace tuisku
