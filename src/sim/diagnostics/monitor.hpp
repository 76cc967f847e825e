// What a run sees of its own plasma going wrong: heating, lost momentum, a box that empties, a thin plate whose
// faces part, and collisions out of range.
#pragma once

#include "src/sim/collisions/watch.hpp"
#include "src/sim/stepping/simulation.hpp"

namespace tuisku {

/// Every method is collective, and all ranks find the same.
class Monitor {
 public:
  Monitor(const Settings& deck, const Problem& problem);

  /// Takes each row of the history.
  void note(const Observation& row);
  /// Whether to look after this step: at the start, at each tenth of the run, and at its end. A look costs a pass over
  /// the particles.
  [[nodiscard]] bool due(std::int64_t step, bool last) const;
  /// Returns the warnings of kinds that it has not seen before. The first look only takes the state to compare with.
  /// A discharge's density is judged only if it `is_steady`, since its start is a guess.
  Warnings look(const Simulation& simulation, bool is_steady);
  void persist(Archive& archive);

  /// The latest of each kind.
  [[nodiscard]] const Warnings& seen() const { return seen_; }

 private:
  struct State {
    std::vector<double> counts;
    std::vector<Real3> drifts, variances;
  };

  [[nodiscard]] std::optional<Warning> heating(const State& now) const;
  [[nodiscard]] std::optional<Warning> chance_energy(const Simulation& simulation) const;
  [[nodiscard]] std::optional<Warning> lost_momentum(const State& now) const;
  [[nodiscard]] std::optional<Warning> emptying(const State& now) const;
  [[nodiscard]] std::optional<Warning> gone_out(const State& now) const;
  [[nodiscard]] std::optional<Warning> thin_plate(const Simulation& simulation) const;

  const Settings& deck_;
  const Problem& problem_;
  State first_;
  std::vector<double> energies_;  ///< in the first row and the latest
  std::optional<GasWatch> gas_;
  Warnings seen_;
};

}  // namespace tuisku
