// One multigrid level's smoother and residual, in single precision. Each is one pass over the level.
#pragma once

#include "kernels/grid/region.hpp"

namespace tuisku {

/// One level's system A x = b, where A is the Laplacian with a permittivity per cell.
struct LevelSystem {
  Block block;
  Array<float> permittivity, b;
  Array<float> anchors{};  ///< if not empty, these add to the diagonal of A, and 4 bytes a node to each pass
};

/// x = weight · b / diag A, a Jacobi sweep from zero. 12 bytes a node.
void first_sweep(const LevelSystem& system, float weight, const Array<float>& x);

/// The same, with b = scale · charge set on the way. 20 bytes a node.
void first_sweep(double scale, const Array<double>& charge, const LevelSystem& system, float weight,
                 const Array<float>& x);

/// y = x + weight · (b − A x) / diag A, in a region of the unknowns. 16 bytes a node.
void sweep(const LevelSystem& system, const Region& region, float weight, const Array<float>& x, const Array<float>& y);

/// r = b − A x, in a region of the unknowns. 16 bytes a node.
void residual(const LevelSystem& system, const Region& region, const Array<float>& x, const Array<float>& r);

/// permittivity = 1 + weight · strength / volume in this rank's cells.
void set_permittivity(const Block& block, double weight, const Array<double>& strength,
                      const Array<float>& permittivity);

}  // namespace tuisku
