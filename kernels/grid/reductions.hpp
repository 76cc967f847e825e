// Sums over vectors, and the Krylov solvers' passes, fused so that each reads its vectors once.
//
// A function with an outlet only queues its sum. One that returns it waits for the device.
#pragma once

#include "kernels/grid/algebra.hpp"
#include "kernels/readings.hpp"

namespace tuisku {

/// 16 bytes an element.
void dot(const Vector& x, const Vector& y, Outlet<double> outlet);
double dot(const Vector& x, const Vector& y);

/// Σx, to a few roundings of the largest partial sum. A plain sum of a regular pattern errs by one for each element.
/// 8 bytes an element.
void sum(const Vector& x, Outlet<double> outlet);
double sum(const Vector& x);

void largest_magnitude(const Vector& x, Outlet<double> outlet);
double largest_magnitude(const Vector& x);

/// x itself.
void publish(const Vector& x, Outlet<double> outlet);

/// A x, for a matrix of a few long rows.
void sum_rows(const SparseMatrix& matrix, const Vector& x, Outlet<double> outlet);

/// r = b − r, and then b·b and r·r. 24 bytes an element.
void form_residual(const Vector& b, const Vector& r, Outlet<double> outlet);

/// The solution x and its residual r; z, the preconditioned r, and v = A z; the direction p, and w = A p.
struct CgVectors {
  Vector x, r, z, v, p, w;
};

namespace products {
enum : int { zr, zv, zw, rr, rv, rw, vv, vw, ww, count };
}

/// All that a step of CG needs, by the indices in `products`. 32 bytes an element.
void cg_products(const CgVectors& vectors, Outlet<double> outlet);

/// A step's scalars, from its products and from the curvature p·w of the step before, which is zero for the first.
struct CgFactors {
  double kept, curvature, step;

  constexpr CgFactors(const double* sums, double last_curvature)
      : kept(last_curvature == 0 ? 0 : sums[products::zw] / last_curvature),
        curvature(sums[products::zv] - kept * sums[products::zw]),
        step(curvature == 0 ? 0 : sums[products::zr] / curvature) {}
};

/// p = z − kept · p, w = v − kept · w, x += step · p and r −= step · w, as the step of this number. It keeps the
/// curvature in one of two places, and reads the other. 80 bytes an element.
void cg_update(const CgVectors& vectors, const Vector& sums, const Vector& curvatures, int number);

}  // namespace tuisku
