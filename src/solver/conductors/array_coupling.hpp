// What a block-diagonal C leaves out: the bodies of an array screen and polarise each other. Without it, the iterations
// would grow with the array's width.
//
// From afar a copy is its net charge q and its dipole p. On the lattice of unit cells, with the 7-point Laplacian Λ and
// central differences D, they raise a mean potential ψ:
//
//     Λψ = q − D·p.
//
// A copy of capacitance c is then at the potential u = ψ + aq, where a is 1/c less the part of its own potential that ψ
// already holds. The block-diagonal C gives q₀ = cu and a dipole p₀, to which the mean field adds −αDψ. So
//
//     (1 + aΛ')ψ = u − aD·p₀,     q = Λ'ψ + D·p₀,
//
// where Λ' has the permittivity of the polarised array. That inverse reaches only a few unit cells, so a few Chebyshev
// steps between neighbours apply it.
#pragma once

#include "src/solver/conductors/point_owners.hpp"

namespace tuisku {

/// How one copy answers a uniform potential, and a uniform field along each axis.
struct CopyResponse {
  /// From the copy's own matrix. It needs no other rank.
  CopyResponse(const CapacitanceMatrix& matrix, const Mesh& unit_cell);

  /// The weights of the Chebyshev steps.
  [[nodiscard]] std::vector<double> steps() const;

  std::vector<Real3> arms;          ///< of the points, from the centre of the equilibrium charge
  std::vector<double> equilibrium;  ///< of a unit charge
  std::vector<Real3> polarised;     ///< the charges that unit gradients of the potential give
  double capacitance, own_share;    ///< c and a
  Real3 couplings;                  ///< of Λ', between neighbouring unit cells
};

class ArrayCoupling {
 public:
  /// Collective, as is `correct`.
  ArrayCoupling(const Communicator& comm, const CopyOwners& owners, const CapacitanceMatrix& matrix);

  /// For a plan, which cannot always wait for a copy's matrix.
  static constexpr int most_steps = 16;
  static constexpr int exchanges(int steps) { return steps + 1; }

  /// Changes each copy's net charge and dipole in σ = C r.
  void correct(const Vector& sigma) const;

 private:
  ArrayCoupling(const Communicator& comm, const CopyOwners& owners, const std::vector<Link>& neighbours,
                CopyResponse response);
  void make_stencils(const CopyOwners& owners, const Box& copies);
  void make_moments(int copies);

  /// y = a Λ' x + b y. It leaves x in at_neighbours_.
  void add_laplacian(double a, const Vector& x, double b, const Vector& y) const;

  CopyResponse response_;
  std::vector<double> steps_;
  Exchange<double> from_neighbours_, facing_dipoles_;
  SparseMatrix laplacian_, gradient_, divergence_;  ///< from the neighbours' values
  SparseMatrix net_charges_, net_dipoles_, equilibria_, polarisations_;
  Vector at_neighbours_, charges_, dipoles_, source_, potentials_, residual_;
};

}  // namespace tuisku
