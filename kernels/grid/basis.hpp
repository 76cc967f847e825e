// The products with GMRES's basis: a few long vectors, one after another. Each is read once.
#pragma once

#include "kernels/grid/algebra.hpp"

namespace tuisku {

inline constexpr int longest_basis = 32;

/// Vᵀ x, where V is the first `count` vectors of the basis.
std::vector<double> project(const Vector& basis, const Vector& x, int count);

/// x = a V h + b x, where V is as many vectors as h has elements.
void combine(double a, const Vector& basis, const std::vector<double>& h, double b, const Vector& x);

}  // namespace tuisku
