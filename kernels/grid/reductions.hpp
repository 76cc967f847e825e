// The Krylov solvers' passes, fused so that each reads its vectors once and ends in at most one reduction.
#pragma once

#include <array>

#include "kernels/grid/algebra.hpp"

namespace tuisku {

/// 16 bytes an element.
double dot(const Vector& x, const Vector& y);

/// Σx, to a few roundings of the largest partial sum. A plain sum of a regular pattern errs by one for each element.
/// 8 bytes an element.
double compensated_sum(const Vector& x);

/// r = b − r, and returns b·b and r·r. 24 bytes an element.
std::array<double, 2> form_residual(const Vector& b, const Vector& r);

/// The solution x and its residual r; z, the preconditioned r, and v = A z; the direction p, and w = A p.
struct CgVectors {
  Vector x, r, z, v, p, w;
};

namespace products {
enum : int { zr, zv, zw, rr, rv, rw, vv, vw, ww, count };
}

/// All that a step of CG needs, by the indices in `products`. 32 bytes an element.
std::array<double, products::count> cg_products(const CgVectors& vectors);

/// p = z − kept · p, w = v − kept · w, x += step · p and r −= step · w. 80 bytes an element.
void cg_update(const CgVectors& vectors, double kept, double step);

}  // namespace tuisku
