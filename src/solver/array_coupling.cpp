#include "src/solver/array_coupling.hpp"

#include <numeric>

namespace tuisku {
namespace {

/// Of Λ, between neighbouring unit cells along each axis.
Real3 couplings(const Mesh& unit_cell) {
  const Real3 size = unit_cell.size();
  return (size[0] * size[1] * size[2]) * (unit_cell.active() / (size * size));
}

/// A lattice sum of 1/r differs from Λ⁻¹ by the potential at this distance from a charge, whatever the wavelength.
double own_distance(const Mesh& unit_cell) {
  constexpr std::array<double, 4> by_dimensions{0, 0, 0.27, 0.354};
  const Real3 size = unit_cell.size() * unit_cell.active();
  return by_dimensions[unit_cell.dimensions()] * *std::max_element(size.begin(), size.end());
}

double own_share(const Mesh& unit_cell, double capacitance) {
  return std::max(0.0, 1 / capacitance - continuum_green(unit_cell, own_distance(unit_cell)));
}

}  // namespace

ArrayCoupling::Stencil ArrayCoupling::stencil_of(const CopyOwners& owners, int rank) {
  const Mesh& mesh = owners.mesh();
  const Box copies = owners.copies_of(rank);
  const Int3& count = owners.lattice().count;
  const Real3 coupling = couplings(owners.lattice().unit_cell(mesh));
  Stencil stencil;
  for (int n = 0; n < copies.size(); ++n) {
    double diagonal = 0;
    for (int wall = 0; wall < wall_count; ++wall) {
      const int a = wall / 2, ghost = int(stencil.neighbours.size());
      Int3 next = copies[n];
      next[a] += wall == low_wall(a) ? -1 : 1;
      if (mesh.periodic(a)) next[a] = wrap(next[a], count[a]);
      if (Box{{}, count}.contains(next)) {
        stencil.neighbours.push_back(owners.of_copy(ghost, next));
        stencil.on_neighbours.push_back({n, ghost, -coupling[a]});
        diagonal += coupling[a];
      } else if (mesh.fixed(wall)) {
        diagonal += 2 * coupling[a];  // it is half a unit cell away
      }
    }
    stencil.on_self.push_back({n, n, diagonal});
  }
  return stencil;
}

ArrayCoupling::ArrayCoupling(const Communicator& comm, int copies, const Stencil& stencil)
    : from_neighbours_(comm, stencil.neighbours),
      on_neighbours_(make_sparse(copies, int(stencil.neighbours.size()), stencil.on_neighbours)),
      on_self_(make_sparse(copies, copies, stencil.on_self)),
      at_neighbours_(zeros<double>("tuisku::array::at_neighbours", stencil.neighbours.size())) {
  for (Vector* v : {&charges_, &potentials_, &residual_}) *v = zeros<double>("tuisku::array::by_copy", copies);
}

ArrayCoupling::ArrayCoupling(const Communicator& comm, const CopyOwners& owners, int points,
                             const Capacitance& capacitance)
    : ArrayCoupling(comm, int(owners.copies_of(comm.rank()).size()), stencil_of(owners, comm.rank())) {
  const int copies = int(charges_.size()), size = copies * points;
  const Vector at_one_volt = zeros<double>("tuisku::array::equilibrium", size);
  capacitance.apply_in_vacuum(to_device("tuisku::array::volts", std::vector<double>(size, 1)), at_one_volt);
  const std::vector<double> equilibrium = to_host(at_one_volt);
  capacitance_ = comm.max(copies > 0 ? std::reduce(equilibrium.begin(), equilibrium.begin() + points) : 0);
  std::vector<SparseEntry> members, shares;
  for (int n = 0; n < size; ++n) {
    members.push_back({n / points, n, 1});
    shares.push_back({n, n / points, equilibrium[n] / capacitance_});
  }
  net_charges_ = make_sparse(copies, size, members);
  equilibria_ = make_sparse(size, copies, shares);

  const Mesh unit_cell = owners.lattice().unit_cell(owners.mesh());
  own_share_ = own_share(unit_cell, capacitance_);
  steps_ = steps_for(unit_cell, capacitance_);
}

std::vector<double> ArrayCoupling::steps_for(const Mesh& unit_cell, double capacitance) {
  // The eigenvalues of 1 + aΛ lie between 1 and this, and so many steps leave about 4 % of the error.
  const double largest = 1 + 4 * own_share(unit_cell, capacitance) * dot(couplings(unit_cell), Real3{1, 1, 1});
  std::vector<double> steps(std::min(16, int(std::ceil(2 * std::sqrt(largest - 1))) + int(largest == 1)));
  for (std::size_t k = 0; k < steps.size(); ++k)
    steps[k] = 2 / (largest + 1 + (largest - 1) * std::cos(pi * (double(k) + 0.5) / double(steps.size())));
  return steps;
}

void ArrayCoupling::add_laplacian(double a, const Vector& x, double b, const Vector& y) const {
  from_neighbours_.fill(x, at_neighbours_);
  multiply(a, on_self_, x, b, y);
  multiply(a, on_neighbours_, at_neighbours_, 1, y);
}

void ArrayCoupling::correct(const Vector& sigma) const {
  multiply(1, net_charges_, sigma, 0, charges_);
  scale(steps_[0] / capacitance_, charges_, potentials_);
  for (std::size_t k = 1; k < steps_.size(); ++k) {
    scale(1 / capacitance_, charges_, residual_);
    add_laplacian(-own_share_, potentials_, 1, residual_);
    axpby(steps_[k], residual_, 1 - steps_[k], potentials_);
  }
  add_laplacian(1, potentials_, -1, charges_);
  multiply(1, equilibria_, charges_, 1, sigma);
}

}  // namespace tuisku
