// What the far walls' condition lacks in a thin plasma. It suits a potential that falls as 1/r, and would reflect the
// fields of the conductors' dipole and quadrupole. So the walls get the charge that lets those through.
#pragma once

#include "kernels/grid/algebra.hpp"
#include "src/comm/domain.hpp"
#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

class Multipoles {
 public:
  /// Whether such fields reach a wall.
  static bool reach_walls(const Problem& problem, const Bodies& bodies);

  /// `owned` are the points of this rank's σ.
  Multipoles(const Domain& domain, const Problem& problem, const Bodies& bodies,
             const std::vector<NumberedPoint>& owned);

  /// Adds a share of that charge, for the conductors' charges σ, to the owned nodes. Collective.
  void add(double share, const Vector& sigma, const Vector& at_nodes) const;

 private:
  Communicator comm_;
  Mesh mesh_;
  Real3 centre_;
  const std::vector<NumberedPoint>& owned_;
  SparseMatrix on_walls_;  ///< from the moments to the charge
  Vector moments_;
};

}  // namespace tuisku
