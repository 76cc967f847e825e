// The check that no charge is lost between the plasma, the surfaces and the circuits. Each side of it is summed where
// it is kept: on the grid, on the coatings' faces, and in the solution's σ.
#pragma once

#include "src/sim/stepping/scheme.hpp"
#include "src/sim/stepping/supplies.hpp"

namespace tuisku {

/// Every method is collective, and throws the audit's Failure if the balance is off.
class ChargeBalance {
 public:
  explicit ChargeBalance(const SchemeParts& parts) : parts_(parts) {}

  /// These queue the sums of the grid, after a step's solve and after its move.
  void before_move(const Scheme& scheme) const;
  void after_move(const Scheme& scheme) const { scheme.sum_charge(on_grid_.outlet(1)); }

  /// For the step's solve: each group holds what it has collected, and what its source has delivered.
  void check_groups(const Scheme& scheme, const Charging& charging, const Supplies& supplies) const;
  /// For its move: the grid has lost what the surfaces have gained, less what came in through the walls or from the
  /// gas.
  void check_plasma(const Census& census, const Charging& charging) const;

 private:
  SchemeParts parts_;
  Sums on_grid_{"tuisku::balance::on_grid", 2}, largest_{"tuisku::balance::largest", 1};
};

}  // namespace tuisku
