// The particles of all ranks, and the totals of their ledger.
#pragma once

#include "src/sim/stepping/audit.hpp"
#include "src/sim/stepping/plasma.hpp"

namespace tuisku {

class Census {
 public:
  Census(const Communicator& comm, const Problem& problem, const Plasma& plasma);

  /// After each step: reads and clears the ledger, and checks each species' count against it. Collective.
  void take(Audit& audit);
  void persist(Archive& archive);

  [[nodiscard]] std::int64_t count(int species) const { return counts_[species]; }
  [[nodiscard]] std::int64_t particles() const;
  /// Σ q²/m on this rank alone.
  [[nodiscard]] double own_response() const { return own_response_; }

  /// How many particles a target absorbed in the last step.
  [[nodiscard]] std::int64_t absorbed(int species, int target) const { return last_step_[entry(species, target)]; }
  /// The same for all steps since the last call.
  std::int64_t take_absorbed(int species, int target) { return std::exchange(untaken_[entry(species, target)], 0); }

 private:
  [[nodiscard]] int entry(int species, int target) const {
    return plasma_.ledger().entry(species, Ledger::absorbed_by(target));
  }

  Communicator comm_;
  const Problem& problem_;
  const Plasma& plasma_;
  std::vector<std::int64_t> counts_;               ///< empty before the first census
  std::vector<std::int64_t> last_step_, untaken_;  ///< laid out as the ledger is
  double own_response_ = 0;
};

}  // namespace tuisku
