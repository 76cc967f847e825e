// The conductors' points as the solver sees them: R, Z, and sums by conductor.
#pragma once

#include "physics/green.hpp"
#include "src/comm/domain.hpp"
#include "src/solver/point_owners.hpp"

namespace tuisku {

/// A point's row of R is on the rank that has its cell. Its charge, and every other vector over the points, is at
/// its owner.
class Surface {
 public:
  Surface(const Domain& domain, const PointOwners& owners, const std::vector<SurfacePoint>& points, int conductors);

  [[nodiscard]] std::size_t size() const { return z_.size(); }
  [[nodiscard]] const Vector& z() const { return z_; }
  [[nodiscard]] const Vector& inverse_z() const { return inverse_z_; }

  /// at_points += a · R potential
  void add_interpolated(double a, const Vector& potential, const Vector& at_points) const;
  /// at_nodes += a · Rᵀ charge, from this rank's cells
  void add_deposited(double a, const Vector& charge, const Vector& at_nodes) const;

  /// The sum over each conductor's points, on all ranks.
  [[nodiscard]] std::vector<double> totals(const Vector& at_points) const;
  /// The values at all points, on all ranks, and back. Those of an array are the means over its copies.
  [[nodiscard]] std::vector<double> whole(const Vector& at_points) const;
  void take_own(const std::vector<double>& whole, const Vector& at_points) const;
  /// Adds each conductor's value at all its points.
  void add_uniform(const std::vector<double>& values, const Vector& at_points) const;

 private:
  struct Rows {
    std::vector<Link> links;
    std::vector<SparseEntry> entries;
  };
  Surface(const Domain& domain, const Rows& rows);
  static Rows rows_in_block(const Domain& domain, const PointOwners& owners, const std::vector<SurfacePoint>& points);

  Communicator comm_;
  Exchange<double> to_owners_;
  SparseMatrix r_, r_transposed_;  ///< Rᵀ has rows only for the nodes that it touches
  SumPlan touched_nodes_;
  std::size_t all_points_ = 0;
  double copies_ = 1;
  std::vector<std::int64_t> owned_;
  SparseMatrix members_, members_transposed_;
  Vector z_, inverse_z_, at_local_points_, at_touched_nodes_, by_conductor_;
};

}  // namespace tuisku
