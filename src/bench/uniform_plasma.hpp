// What the benchmarks of the step share: their problem, and their table.
#pragma once

#include "src/bench/bench.hpp"
#include "src/sim/planning/plan.hpp"
#include "src/sim/stepping/simulation.hpp"

namespace tuisku {

/// The plasma of inputs/peers/uniform_implicit.yaml, in a cube of cells shared among the ranks.
struct UniformPlasma : Plan {
  /// Throws a Failure if it cannot fit.
  UniformPlasma(const Communicator& comm, std::int64_t edge, int particles_per_cell);
  /// Of another deck.
  UniformPlasma(const Communicator& comm, const std::string& deck);

  Domain domain;
};

/// The cells along an edge: --n, or else a host's or a GPU's own number.
std::int64_t edge_of(const Bench& bench, std::int64_t on_host, std::int64_t on_gpu);

/// Three arrays past any cache, for the bandwidth that a phase is measured against.
Bench::Contender triad_contender(const Bench& bench);

/// Prints each phase's time, bytes and share of the triad's bandwidth.
void print_phases(const Log& log, const std::vector<KernelTiming>& phases, const KernelTiming& triad);

}  // namespace tuisku
