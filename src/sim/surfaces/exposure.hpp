// The parts of walls and bodies that particles can reach, as spots that each stand for an area.
#pragma once

#include <functional>

#include "kernels/particles/surfaces/emission.hpp"
#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

struct EmittingSurfaces {
  std::vector<Spot> spots;
  std::vector<SpotPatch> patches;
};

/// The nearest position that belongs to a cell.
Real3 kept_in(const Int3& cell, Real3 x);

/// The bodies of a problem, for use on the host.
Scene host_scene(const Problem& problem, const Bodies& bodies);

class ExposedSurfaces {
 public:
  using Visit = std::function<void(const Spot&, double area)>;

  ExposedSurfaces(const Problem& problem, const Bodies& bodies)
      : bodies_(bodies), lattice_(problem.lattice), scene_(host_scene(problem, bodies)) {}

  /// The spots in some cells, on the targets first ≤ target < end. What a cell has does not depend on the others.
  void for_each(const Box& cells, int first, int end, const Visit& visit) const;
  [[nodiscard]] int target_of(const Spot& spot) const { return scene_.target_of(spot.surface); }
  /// Of a position in cells.
  [[nodiscard]] bool is_in_solid(const Real3& x) const;

 private:
  void trace(const Int3& cell, const Real3& entry, int toward_wall, double cross_section, const Visit& visit) const;
  void add_wire(const Wire& wire, const Box& cells, const Visit& visit) const;

  const Bodies& bodies_;
  Lattice lattice_;
  Scene scene_;
};

/// Whether a patch is the side of a thin wire, which a cell's rays would mostly miss.
bool is_side_of_wire(const Bodies& bodies, const Patch& patch);

}  // namespace tuisku
