#include "src/solver/surface.hpp"

#include <map>

#include "physics/moments.hpp"

namespace tuisku {

Surface::Rows Surface::rows_in_block(const Domain& domain, const PointOwners& owners,
                                     const std::vector<SurfacePoint>& points) {
  const Block& block = domain.block();
  Rows rows;
  owners.lattice().for_each_near(
      block.mesh, points, block.cells, 0, [&](const Int3& copy, std::size_t n, const Int3& cell) {
        Real3 p = points[n].x;
        for (double& x : p) x -= std::floor(x);
        const int row = int(rows.links.size());
        rows.links.push_back(owners.of_point(row, copy, std::int64_t(n)));
        const Corners shape = corner_shapes(p);
        for (int corner = 0; corner < 8; ++corner)
          rows.entries.push_back({row, block.layout(cell) + block.layout.offset(corner_offset(corner)), shape[corner]});
      });
  return rows;
}

Surface::Surface(const Domain& domain, const Rows& rows) : comm_(domain.comm()), to_owners_(comm_, rows.links) {
  const int points = int(rows.links.size());
  std::map<int, int> row_of_node;
  std::vector<int> nodes;
  std::vector<SparseEntry> transposed;
  for (const auto& [point, node, weight] : rows.entries) {
    const auto [found, is_new] = row_of_node.try_emplace(node, int(nodes.size()));
    if (is_new) nodes.push_back(node);
    transposed.push_back({found->second, point, weight});
  }
  r_ = make_sparse(points, int(domain.nodes()), rows.entries);
  r_transposed_ = make_sparse(int(nodes.size()), points, transposed);
  touched_nodes_ = plan_sum(nodes);
  at_local_points_ = zeros<double>("tuisku::surface::at_points", points);
  at_touched_nodes_ = zeros<double>("tuisku::surface::at_nodes", nodes.size());
}

Surface::Surface(const Domain& domain, const PointOwners& owners, const std::vector<SurfacePoint>& points,
                 int conductors)
    : Surface(domain, rows_in_block(domain, owners, points)) {
  std::vector<double> z;
  std::vector<SparseEntry> members, transposed;
  all_points_ = points.size();
  copies_ = double(owners.lattice().copies());
  owned_ = owners.own_points();
  for (const std::int64_t n : owned_) {
    members.push_back({points[n].conductor, int(z.size()), 1});
    transposed.push_back({int(z.size()), points[n].conductor, 1});
    z.push_back(points[n].z);
  }
  z_ = to_device("tuisku::surface::z", z);
  for (double& value : z) value = 1 / value;
  inverse_z_ = to_device("tuisku::surface::inverse_z", z);
  members_ = make_sparse(conductors, int(z.size()), members);
  members_transposed_ = make_sparse(int(z.size()), conductors, transposed);
  by_conductor_ = zeros<double>("tuisku::surface::by_conductor", conductors);
}

void Surface::add_interpolated(double a, const Vector& potential, const Vector& at_points) const {
  multiply(a, r_, potential, 0, at_local_points_);
  to_owners_.sum(at_local_points_, at_points);
}

void Surface::add_deposited(double a, const Vector& charge, const Vector& at_nodes) const {
  to_owners_.fill(charge, at_local_points_);
  multiply(a, r_transposed_, at_local_points_, 0, at_touched_nodes_);
  scatter_sum(at_touched_nodes_, {}, touched_nodes_, at_nodes);
}

std::vector<double> Surface::totals(const Vector& at_points) const {
  multiply(1, members_, at_points, 0, by_conductor_);
  std::vector<double> totals = to_host(by_conductor_);
  comm_.sum_each(totals);
  return totals;
}

std::vector<double> Surface::whole(const Vector& at_points) const {
  const std::vector<double> own = to_host(at_points);
  std::vector<double> all(all_points_);
  for (std::size_t n = 0; n < own.size(); ++n) all[owned_[n]] += own[n] / copies_;
  comm_.sum_each(all);
  return all;
}

void Surface::take_own(const std::vector<double>& whole, const Vector& at_points) const {
  std::vector<double> own(owned_.size());
  for (std::size_t n = 0; n < own.size(); ++n) own[n] = whole[owned_[n]];
  copy_to_device(at_points, own);
}

void Surface::add_uniform(const std::vector<double>& values, const Vector& at_points) const {
  copy_to_device(by_conductor_, values);
  multiply(1, members_transposed_, by_conductor_, 1, at_points);
}

}  // namespace tuisku
