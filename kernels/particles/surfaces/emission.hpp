// Particles that surfaces send out. They are booked where they are born, and go to the mover buffer.
#pragma once

#include "kernels/particles/store/bookkeeper.hpp"
#include "kernels/particles/store/newborn.hpp"
#include "kernels/particles/surfaces/paths.hpp"
#include "kernels/particles/surfaces/surface_tally.hpp"
#include "physics/emission.hpp"

namespace tuisku {

/// A place on a surface that sunlight reaches, or that a source feeds.
struct Spot {
  Real3 x, normal;
  int surface;
};

/// Spots in one cell that all emit alike, on one target.
struct SpotPatch {
  std::uint64_t name;  ///< the same in every layout
  int first_spot, spots;
  int species;
  double mean;  ///< of the particles in a step
  double thermal_speed;
  double speed = 0;      ///< along the normal, whose energy adds to the thermal one
  double perveance = 0;  ///< 9/2 of its current density times q/m; zero if its space charge is left to the grid
  int first_slot = 0;    ///< it has one for each particle that it may emit in a step
};

struct SpotSources {
  Array<Spot> spots;
  Array<SpotPatch> patches;
  Array<int> patch_of_slot;
};

struct SecondaryRules {
  Array<int> first;  ///< the rules for a species on a target start at first[target · species + species]
  Array<SecondaryRule> rules;
  Array<Row> rows;
};

/// What emission works on, in one step.
struct EmissionStep {
  const Paths& paths;
  const Bookkeeper& books;
  const SurfaceTally& tally;
  Random random;
  Newborn& newborn;
  MoverBuffer& movers;
};

/// At a share of the patches' means.
void emit_from_spots(const EmissionStep& step, const SpotSources& sources, double share = 1,
                     const Real3& uniform_field = {});

/// Draws how many secondaries each impact has, among the movers from `first_slot` on, and returns their total.
std::int64_t count_secondaries(const EmissionStep& step, const SecondaryRules& rules, int first_slot);
/// Makes those. Unless they `fly`, they stay where they are born until the next step.
void emit_secondaries(const EmissionStep& step, const SecondaryRules& rules, int first_slot, bool fly);

}  // namespace tuisku
