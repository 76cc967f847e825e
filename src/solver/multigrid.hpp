// A V(2,2) cycle on the Laplacian with one permittivity per cell. It only preconditions, so it runs in single
// precision, and it knows nothing of conductors.
#pragma once

#include "kernels/grid/stencil.hpp"
#include "src/comm/domain.hpp"
#include "src/solver/transfer.hpp"

namespace tuisku {

class Multigrid {
 public:
  explicit Multigrid(const Domain& domain);

  /// Sets each cell's permittivity to 1 + weight · strength / volume.
  void set_plasma(double weight, const Vector& strength) const;
  /// potential ≈ A⁻¹ charge, with its copies filled. `magnitude` is about the charge's norm.
  void cycle(const Vector& charge, double magnitude, const Vector& potential) const;

 private:
  struct Level {
    Level(const Communicator& comm, const Partition& partition);

    LevelSystem system;
    Array<float> x, y, r;
    Exchange<float> halo;
    std::array<float, 2> weights;
  };

  void descend(std::size_t depth) const;

  std::vector<Level> levels_;
  std::vector<Transfer> transfers_;
};

}  // namespace tuisku
