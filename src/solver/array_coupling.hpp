// What a block-diagonal C leaves out: the bodies of an array screen each other. Without it, the iterations would grow
// with the array's width.
//
// From afar a copy is its net charge. With c the capacitance of one copy and Λ the 7-point Laplacian on the lattice of
// unit cells, the potentials u that charges q raise on the copies are about (a + Λ⁻¹) q, where a is 1/c less the part
// of a copy's own potential that Λ⁻¹ already holds. The block-diagonal C gives q = c u, and this replaces that by
//
//     q = Λ (1 + aΛ)⁻¹ u.
//
// That inverse reaches only a few unit cells, so a few Chebyshev steps between neighbours apply it.
#pragma once

#include "src/solver/capacitance.hpp"
#include "src/solver/surface.hpp"

namespace tuisku {

class ArrayCoupling {
 public:
  /// Collective, as is `correct`.
  ArrayCoupling(const Communicator& comm, const CopyOwners& owners, int points, const Capacitance& capacitance);

  struct Stencil {
    std::vector<Link> neighbours;
    std::vector<SparseEntry> on_neighbours, on_self;
  };
  /// Λ on a rank's copies.
  static Stencil stencil_of(const CopyOwners& owners, int rank);
  /// The weights of the Chebyshev steps for copies of this capacitance. Each step takes an exchange.
  static std::vector<double> steps_for(const Mesh& unit_cell, double capacitance);

  /// Changes each copy's net charge in σ = C r, by adding the distribution that it has in equilibrium.
  void correct(const Vector& sigma) const;

 private:
  ArrayCoupling(const Communicator& comm, int copies, const Stencil& stencil);

  /// y = a Λ x + b y
  void add_laplacian(double a, const Vector& x, double b, const Vector& y) const;

  Exchange<double> from_neighbours_;
  SparseMatrix on_neighbours_, on_self_, net_charges_, equilibria_;
  Vector at_neighbours_, charges_, potentials_, residual_;
  double capacitance_ = 0, own_share_ = 0;  ///< c and a
  std::vector<double> steps_;
};

}  // namespace tuisku
