// The real kernels that `tuisku tune` times, on one rank's own data.
#pragma once

#include "kernels/tuning.hpp"
#include "src/comm/communicator.hpp"

namespace tuisku {

/// A kernel with the parameters that were in use when this was made.
struct Attempt {
  std::function<void()> call;
  double error;  ///< of its first call
};

struct Subject {
  Tunable kernel;
  std::int64_t size;  ///< as the kernel counts it
  std::string precision;
  double bytes, tolerance;
  std::function<Attempt()> attempt;
};

/// Each throws a Failure if it cannot fit. The deposit and the stencil are held to their answer with the default
/// parameters.
template <class Stored>
Subject symv_subject(const Communicator& comm, std::int64_t order);
Subject deposit_subject(const Communicator& comm, std::int64_t particles_per_cell, std::int64_t particles);
Subject stencil_subject(const Communicator& comm, std::int64_t edge);

}  // namespace tuisku
