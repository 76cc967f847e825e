// The products with GMRES's basis: a few long vectors, one after another. Each is read once.
#pragma once

#include "kernels/grid/algebra.hpp"
#include "kernels/readings.hpp"

namespace tuisku {

inline constexpr int longest_basis = 32;

/// With V the first `count` vectors of the basis, and d = x less the last of them: Vᵀd, and then d·d.
void project_difference(const Vector& basis, const Vector& x, int count, Outlet<double> outlet);

/// x = a V h + b x, where V is as many vectors as h has elements.
void combine(double a, const Vector& basis, const std::vector<double>& h, double b, const Vector& x);

}  // namespace tuisku
