// What the method chooses for a run, beside the keys of its deck. All of it is chosen here, before the set-up, and is
// written to the report.
#pragma once

#include "physics/wire.hpp"
#include "src/base/json.hpp"
#include "src/deck/settings.hpp"

namespace tuisku {

/// See gauss.hpp.
enum class GaussMethod { none, shift, reset, shift_and_reset };

struct SheathPlan {
  double depth = 0;       ///< from a surface, in which a sheath is taken to be steep; zero if there is none
  int reach = 0;          ///< the cells past a rank's own in which it follows orbits
  double wire_depth = 0;  ///< from a thin wire, in which orbits have its true field; zero if there is none
  std::array<bool, wall_count> on_wall{};
  std::vector<int> orbits;             ///< per species: whether it takes them
  std::vector<BoundRule> bound_rules;  ///< per species, if there are thin wires
  double promptness = 1;               ///< the weight of the step's own potentials in a barrier, beside their means

  [[nodiscard]] bool exists() const { return depth > 0; }
};

struct Numerics {
  bool has_smooth_start;  ///< ρ starts as the deck's density, and not as that of the particles
  GaussMethod gauss;
  int gauss_every;
  SheathPlan sheath;
  double stiffening;  ///< divides the surface points' Z
};

struct Problem;

/// The problem must be complete but for these.
Numerics choose_numerics(const Settings& deck, const Problem& problem);
/// The report's `numerics`.
Json describe_numerics(const Settings& deck, const Problem& problem);

}  // namespace tuisku
