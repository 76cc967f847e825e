// The conductors as the solver is given them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "kernels/dense/precision.hpp"
#include "physics/green.hpp"
#include "src/geometry/lattice.hpp"

namespace tuisku {

struct CapacitanceOptions {
  Precision precision = Precision::single;
  bool reproducible = false;
  bool weighted_shares = false;  ///< gives ranks tiles in proportion to their measured speed
};

struct ConductorSet {
  static constexpr int fixed = -1;

  std::vector<std::string> names;
  std::vector<int> groups;           ///< for each conductor: `fixed`, or the floating group whose charge it shares
  std::vector<SurfacePoint> points;  ///< in the lattice's first unit cell
  Lattice lattice;
  CapacitanceOptions options;

  [[nodiscard]] int floating_groups() const {
    return groups.empty() ? 0 : 1 + *std::max_element(groups.begin(), groups.end());
  }
  [[nodiscard]] bool any_fixed() const { return std::count(groups.begin(), groups.end(), fixed) > 0; }
};

}  // namespace tuisku
