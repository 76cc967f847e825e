// What it takes to follow a particle that may meet a surface.
#pragma once

#include "kernels/particles/store/movers.hpp"
#include "kernels/particles/surfaces/impulses.hpp"
#include "kernels/particles/surfaces/insulators.hpp"
#include "kernels/particles/surfaces/sheath.hpp"

namespace tuisku {

struct Paths {
  Router router;
  Scene scene;
  Array<Species> species;
  Sheath sheath;
  ImpulseTally impulses{};
  Insulators insulators{};

  /// Whether the run needs the policy `Details`.
  [[nodiscard]] bool has_details() const { return sheath.wires.exist() || impulses.exists() || insulators.exist(); }
};

}  // namespace tuisku
