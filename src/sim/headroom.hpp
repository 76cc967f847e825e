// How far the number of particles may grow before the run is stopped.
#pragma once

#include "src/comm/communicator.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {

class Headroom {
 public:
  /// The memory is what a rank has beside all that was planned, and `particles` and `movers` are its own in that
  /// plan.
  Headroom(const Communicator& comm, const Problem& problem, double spare_bytes, double particles, double movers);

  /// Takes this rank's particles, and says whether they should be thinned before `require` stops them. Collective.
  bool is_nearly_used(double held) const;

  /// Takes this rank's particles, with those about to be born, and returns how many all ranks are to have born. Throws
  /// a Failure if they would not fit or, where particles `multiply`, are far more than the deck gives reason to expect.
  /// Collective.
  double require(double held, double coming, std::int64_t step, bool multiply) const;

 private:
  Communicator comm_;
  double most_own_, most_in_all_, nearly_own_, nearly_in_all_;
};

}  // namespace tuisku
