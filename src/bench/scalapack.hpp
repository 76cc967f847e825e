// ScaLAPACK as a peer for the distributed inverse, where the build has it.
#pragma once

#include "src/bench/bench.hpp"

namespace tuisku {

/// A way to invert the test matrix. `error` is that of x recovered from A x.
struct Inverter {
  Bench::Contender contender;
  std::function<double()> error;
};

/// One for each block size worth trying; none without ScaLAPACK.
std::vector<Inverter> scalapack_inverters(const Communicator& comm, const KernelTiming& timing);

}  // namespace tuisku
