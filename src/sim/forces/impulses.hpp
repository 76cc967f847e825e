// The part of the force on the conductors that comes from the particles which they absorb, reflect and emit.
#pragma once

#include "src/sim/bodies/bodies.hpp"
#include "src/sim/particles/process.hpp"

namespace tuisku {

class Impulses : public ParticleProcess {
 public:
  Impulses(const Communicator& comm, const Problem& problem, const Bodies& bodies);

  [[nodiscard]] ImpulseTally tally() const {
    return {pointer(quanta_), pointer(centres_), int(problem_.species.size()), int(centres_.size())};
  }
  void observe(std::int64_t steps, Observation& seen) override;
  void persist(Archive& archive) override;

 private:
  /// Moves all ranks' tallies into `totals_`.
  void gather();

  Communicator comm_;
  const Problem& problem_;
  Array<Real3> centres_;
  Array<std::int64_t> quanta_;
  std::vector<std::int64_t> totals_;
};

}  // namespace tuisku
