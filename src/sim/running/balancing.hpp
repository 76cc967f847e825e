// When a run moves its cuts, and where to.
#pragma once

#include "src/comm/balance.hpp"
#include "src/sim/planning/plan.hpp"
#include "src/sim/stepping/simulation.hpp"

namespace tuisku {

/// The work is counted and not timed, so that a run can be repeated, and a slow device still shows.
class Balancer {
 public:
  explicit Balancer(const Plan& plan) : plan_(plan) {}

  /// Other cuts, if they fit in memory and will repay the move. The caller must then make it. Collective.
  std::optional<Partition> better_partition(const Domain& domain, const Simulation& simulation);
  void persist(Archive& archive);

 private:
  [[nodiscard]] bool fits(const Partition& partition) const;

  const Plan& plan_;
  std::int64_t moved_at_ = -1;  ///< negative before the first move
  std::int64_t aimed_at_ = 0;   ///< when the load will have come up to the cuts
  Layers layers_;               ///< at the last move
};

}  // namespace tuisku
