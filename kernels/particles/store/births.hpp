// Particles that a source makes within a region. They are booked where they are born, and go to the mover buffer.
#pragma once

#include "kernels/particles/store/bookkeeper.hpp"
#include "kernels/particles/store/newborn.hpp"
#include "kernels/particles/surfaces/paths.hpp"
#include "physics/distributions.hpp"

namespace tuisku {

/// One species of one source, in one step.
struct Births {
  Box cells;  ///< this rank's that the region may reach
  Surfaces region;
  int species;
  Population population;  ///< its `places` are shared with the source's other species, so that those are born in pairs
  double mean;            ///< in a cell that lies wholly in the region

  [[nodiscard]] double slots() const { return double(cells.size()) * std::ceil(mean); }
};

/// Makes them, except inside the bodies that `solid` lists, and moves each for the rest of the step.
void give_births(const Births& births, const Paths& paths, const Array<int>& solid, const Bookkeeper& books,
                 Newborn& newborn, MoverBuffer& movers);

}  // namespace tuisku
