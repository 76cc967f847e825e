// New particles, loaded at the start or let in through open walls. Both go to the mover buffer.
#pragma once

#include <functional>

#include "kernels/particles/store/bookkeeper.hpp"
#include "kernels/particles/store/movers.hpp"
#include "kernels/particles/store/newborn.hpp"
#include "physics/distributions.hpp"

namespace tuisku {

/// Loads one species in the tiles first ≤ tile < end, except inside the conductors that `solid` lists.
void load(const Router& router, const Scene& scene, const Array<int>& solid, int species, const Population& population,
          int first_tile, int end_tile, MoverBuffer& movers);

/// The same for a species whose cells have unequal numbers, which `before` sums with x running fastest. It loads the
/// particles first ≤ n < end of those.
void load_counted(const Router& router, const Scene& scene, const Array<int>& solid, int species,
                  const Population& population, const Array<std::int64_t>& before, std::int64_t first, std::int64_t end,
                  MoverBuffer& movers);

/// Where one species comes in through this rank's part of one wall.
struct Inlet {
  int species;
  Population population;
  int wall;
  Box faces;    ///< their cells
  double mean;  ///< of the trials at each face in a step
  int most;     ///< of those, each with a slot. A far wall's faces have one each, for their counts
  int first_slot, end_slot;
  Pointer<const double> profile{};  ///< the factor on each face's flux, or null

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double factor(int face) const { return profile ? profile[face] : 1; }
};

struct Inlets {
  std::vector<Inlet> list;
  Array<Inlet> on_device;  ///< a copy of the finished list
  int slots = 0;
  std::vector<Array<double>> profiles;

  /// `profile`, if there is one, takes a position in cells.
  void add(const Block& block, int species, const Population& population, int wall,
           const std::function<double(const Real3&)>& profile = {});
};

/// Lets one step's flux in, except where a solid conductor covers a wall. The mover buffer must be empty, and
/// `follow_leavers` moves them.
void inject(const Scene& scene, const Array<int>& solid, const Bookkeeper& books, const Inlets& inlets,
            std::int64_t step, MoverBuffer& movers);

/// What sets the flux through far walls. See physics/far_inflow.hpp.
struct FarInlets {
  const Inlets& inlets;
  Real3 centre;  ///< of the bodies
  Array<double> potential;
  Newborn& counts;
};
/// How many particles those let in during a step. It waits for the device.
int count_far_entries(const Mesh& mesh, const Bookkeeper& books, const FarInlets& far, std::int64_t step);
/// As `inject`, for the particles that were last counted.
void inject_far(const Scene& scene, const Array<int>& solid, const Bookkeeper& books, const FarInlets& far,
                std::int64_t step, int count, MoverBuffer& movers);

}  // namespace tuisku
