#include "src/sim/stepping/multipoles.hpp"

#include "physics/multipoles.hpp"
#include "src/sim/bodies/far_walls.hpp"

namespace tuisku {
namespace {

/// ∂φ/∂n + βφ of a unit moment, at r from the centre.
double mismatch(int moment, int wall, const Real3& r) {
  Real3 step{};
  step[wall / 2] = (wall % 2 == 0 ? -1e-4 : 1e-4) * norm(r);
  return (multipole_potential(moment, r + step) - multipole_potential(moment, r - step)) / (2 * norm(step)) +
         std::abs(r[wall / 2]) / dot(r, r) * multipole_potential(moment, r);
}

/// What the planes of symmetry make of the box's own part of a moment.
double with_images(int moment, const Mesh& mesh) {
  double factor = 1;
  for (int wall = 0; wall < wall_count; ++wall)
    if (!mesh.far(wall)) factor *= is_odd(moment, wall / 2) ? 0 : 2;
  return factor;
}

}  // namespace

bool Multipoles::reach_walls(const Problem& problem, const Bodies& bodies) {
  return problem.has_conductors && nearest_far_wall(bodies, problem.mesh) < problem.scales.screening_length;
}

Multipoles::Multipoles(const Domain& domain, const Problem& problem, const Bodies& bodies,
                       const std::vector<NumberedPoint>& owned)
    : comm_(domain.comm()),
      mesh_(problem.mesh),
      centre_(centre_of(bodies, mesh_)),
      owned_(owned),
      moments_(zeros<double>("tuisku::far::moments", multipole_moments)) {
  std::vector<SparseEntry> entries;
  std::vector<int> nodes;
  for_each_index(domain.block().owned, [&](const Int3& node) {
    if (!mesh_.on_any(FieldWall::far, node)) return;
    const Real3 r = to_real(node) * mesh_.h - centre_;
    // It fades as the plasma takes over, and the walls' own condition comes to suit a dipole.
    const double unscreened = std::max(0.0, 1 - norm(r) / problem.scales.screening_length);
    for (int moment = 0; moment < multipole_moments; ++moment) {
      const double charge = over_far_walls(mesh_, node, [&](int wall) { return mismatch(moment, wall, r); });
      entries.push_back({int(nodes.size()), moment, unscreened * with_images(moment, mesh_) * charge});
    }
    nodes.push_back(domain.block().layout(node));
  });
  on_walls_ = make_sparse(int(nodes.size()), entries);
  on_walls_.rows = to_device("tuisku::far::nodes", nodes);
}

void Multipoles::add(double share, const Vector& sigma, const Vector& at_nodes) const {
  const std::vector<double> charges = to_host(sigma);
  std::vector<double> moments(multipole_moments);
  for (std::size_t n = 0; n < charges.size(); ++n)
    for (int moment = 0; moment < multipole_moments; ++moment)
      moments[moment] += charges[n] * moment_of(moment, owned_[n].x * mesh_.h - centre_);
  comm_.sum_each(moments);
  upload(moments, moments_);
  multiply(share, on_walls_, moments_, 1, at_nodes);
}

}  // namespace tuisku
