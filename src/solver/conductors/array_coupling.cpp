#include "src/solver/conductors/array_coupling.hpp"

#include <numeric>

namespace tuisku {
namespace {

/// A lattice sum of 1/r differs from Λ⁻¹ by the potential at this distance from a charge, whatever the wavelength.
double own_distance(const Mesh& unit_cell) {
  constexpr std::array<double, 4> by_dimensions{0, 0, 0.27, 0.354};
  const Real3 size = unit_cell.size() * unit_cell.active();
  return by_dimensions[unit_cell.dimensions()] * largest(size);
}

/// To the component of each neighbour's dipole that points along the way to it.
std::vector<Link> to_facing_dipoles(std::vector<Link> links) {
  for (Link& link : links) link.remote = 3 * link.remote + link.local % wall_count / 2;
  return links;
}

}  // namespace

CopyResponse::CopyResponse(const CapacitanceMatrix& matrix, const Mesh& unit_cell) {
  const std::vector<NumberedPoint>& points = matrix.points();
  const Vector charges = zeros<double>("tuisku::array::charges", points.size());
  const auto charges_for = [&](const std::vector<double>& potentials) {
    matrix.apply(to_device("tuisku::array::potentials", potentials), charges, 1);
    return to_host(charges);
  };
  equilibrium = charges_for(std::vector<double>(points.size(), 1));
  capacitance = std::reduce(equilibrium.begin(), equilibrium.end());
  own_share = std::max(0.0, 1 / capacitance - continuum_green(unit_cell, own_distance(unit_cell)));
  Real3 centre{};
  for (std::size_t n = 0; n < points.size(); ++n) centre = centre + (equilibrium[n] /= capacitance) * points[n].x;
  for (const NumberedPoint& point : points) arms.push_back((point.x - centre) * unit_cell.h * unit_cell.active());

  const Real3 size = unit_cell.size();
  polarised.resize(points.size());
  for (int a = 0; a < 3; ++a) {
    std::vector<double> ramp(points.size());
    std::transform(arms.begin(), arms.end(), ramp.begin(), [a](const Real3& arm) { return arm[a]; });
    const std::vector<double> answer = charges_for(ramp);
    for (std::size_t n = 0; n < points.size(); ++n) polarised[n][a] = answer[n];
    const double polarisability = std::inner_product(ramp.begin(), ramp.end(), answer.begin(), 0.0);
    couplings[a] = unit_cell.active()[a] * (size[0] * size[1] * size[2] + polarisability) / (size[a] * size[a]);
  }
}

std::vector<double> CopyResponse::steps() const {
  // The eigenvalues of 1 + aΛ' lie between 1 and this, and so many steps leave about 4 % of the error.
  const double largest = 1 + 4 * own_share * dot(couplings, Real3{1, 1, 1});
  std::vector<double> steps(std::clamp(int(std::ceil(2 * std::sqrt(largest - 1))), 1, ArrayCoupling::most_steps));
  for (std::size_t k = 0; k < steps.size(); ++k)
    steps[k] = 2 / (largest + 1 + (largest - 1) * std::cos(pi * (double(k) + 0.5) / double(steps.size())));
  return steps;
}

ArrayCoupling::ArrayCoupling(const Communicator& comm, const CopyOwners& owners, const CapacitanceMatrix& matrix)
    : ArrayCoupling(comm, owners, owners.neighbours(comm.rank()), {matrix, owners.lattice().unit_cell(owners.mesh())}) {
}

ArrayCoupling::ArrayCoupling(const Communicator& comm, const CopyOwners& owners, const std::vector<Link>& neighbours,
                             CopyResponse response)
    : response_(std::move(response)),
      steps_(response_.steps()),
      from_neighbours_(comm, neighbours),
      facing_dipoles_(comm, to_facing_dipoles(neighbours)),
      at_neighbours_(zeros<double>("tuisku::array::at_neighbours", neighbours.size())) {
  const Box copies = owners.copies_of(comm.rank());
  for (Vector* v : {&charges_, &source_, &potentials_, &residual_})
    *v = zeros<double>("tuisku::array::by_copy", copies.size());
  dipoles_ = zeros<double>("tuisku::array::dipoles", 3 * copies.size());
  make_stencils(owners, copies);
  make_moments(int(copies.size()));
}

void ArrayCoupling::make_stencils(const CopyOwners& owners, const Box& copies) {
  const Mesh unit_cell = owners.lattice().unit_cell(owners.mesh());
  const int count = int(copies.size());
  std::vector<SparseEntry> laplacian, gradient, divergence;
  for (int n = 0; n < count; ++n) {
    for (int wall = 0; wall < wall_count; ++wall) {
      const int a = wall / 2, neighbour = n * wall_count + wall;
      // A wall of fixed potential turns the sign of an image's potential, and any other wall that of its dipole.
      const bool image = !owners.next_to(copies[n], wall), fixed = unit_cell.fixed(wall);
      const double potential = image && fixed ? -1 : 1, dipole = image && !fixed ? -1 : 1;
      const double difference = (wall == low_wall(a) ? -0.5 : 0.5) / unit_cell.size()[a];
      laplacian.push_back({n, neighbour, -potential * response_.couplings[a]});
      gradient.push_back({3 * n + a, neighbour, potential * difference});
      divergence.push_back({n, neighbour, dipole * difference});
    }
  }
  laplacian_ = make_sparse(count, laplacian);
  gradient_ = make_sparse(3 * count, gradient);
  divergence_ = make_sparse(count, divergence);
}

void ArrayCoupling::make_moments(int copies) {
  const int points = int(response_.arms.size()), size = copies * points;
  std::vector<SparseEntry> members, arms, shares, polarised;
  for (int n = 0; n < size; ++n) {
    const int copy = n / points, point = n % points;
    members.push_back({copy, n, 1});
    shares.push_back({n, copy, response_.equilibrium[point]});
    for (int a = 0; a < 3; ++a) {
      arms.push_back({3 * copy + a, n, response_.arms[point][a]});
      polarised.push_back({n, 3 * copy + a, response_.polarised[point][a]});
    }
  }
  net_charges_ = make_sparse(copies, members);
  net_dipoles_ = make_sparse(3 * copies, arms);
  equilibria_ = make_sparse(size, shares);
  polarisations_ = make_sparse(size, polarised);
}

void ArrayCoupling::add_laplacian(double a, const Vector& x, double b, const Vector& y) const {
  from_neighbours_.fill(x, at_neighbours_);
  axpby(2 * a * dot(response_.couplings, Real3{1, 1, 1}), x, b, y);
  multiply(a, laplacian_, at_neighbours_, 1, y);
}

void ArrayCoupling::correct(const Vector& sigma) const {
  const double own_share = response_.own_share;
  multiply(1, net_charges_, sigma, 0, charges_);
  multiply(1, net_dipoles_, sigma, 0, dipoles_);
  facing_dipoles_.fill(dipoles_, at_neighbours_);
  scale(1 / response_.capacitance, charges_, source_);
  multiply(-own_share, divergence_, at_neighbours_, 1, source_);
  multiply(1, divergence_, at_neighbours_, -1, charges_);  // D·p₀ − q₀

  scale(steps_[0], source_, potentials_);
  for (std::size_t k = 1; k < steps_.size(); ++k) {
    copy(source_, residual_);
    add_laplacian(-own_share, potentials_, 1, residual_);
    axpby(steps_[k], residual_, 1 - steps_[k], potentials_);
  }
  add_laplacian(1, potentials_, 1, charges_);
  multiply(1, gradient_, at_neighbours_, 0, dipoles_);
  multiply(1, equilibria_, charges_, 1, sigma);
  multiply(-1, polarisations_, dipoles_, 1, sigma);
}

}  // namespace tuisku
