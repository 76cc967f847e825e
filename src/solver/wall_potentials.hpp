// The part of the solution that the walls of fixed potential prescribe.
#pragma once

#include <optional>

#include "src/comm/domain.hpp"

namespace tuisku {

using ByWall = std::array<double, wall_count>;
using WallFlags = std::array<bool, wall_count>;

class WallPotentials {
 public:
  /// The walls that are driven get their potentials anew for each solve. Collective.
  WallPotentials(const Domain& domain, const ByWall& constants, const WallFlags& driven);

  /// How many arrays over the nodes it holds.
  static int vectors(const ByWall& constants, const WallFlags& driven) {
    return int(constants != ByWall{}) + int(std::count(driven.begin(), driven.end(), true));
  }

  [[nodiscard]] bool any() const { return constant_ || any_driven(); }
  [[nodiscard]] bool any_driven() const { return !driven_.empty(); }

  /// Adds them to a potential, with its copies.
  void add(const ByWall& drives, const Vector& potential) const;
  /// The sum of a charge over each driven wall's nodes on this rank, at the wall's number.
  void own_totals(const Vector& charge, const Sums& sums) const;

 private:
  std::optional<Vector> constant_;
  std::map<int, Vector> driven_;  ///< what a unit potential on each wall prescribes
};

}  // namespace tuisku
