// The conductors' points as the solver sees them: R and Z.
#pragma once

#include "src/comm/domain.hpp"
#include "src/solver/conductors/point_groups.hpp"
#include "src/solver/conductors/point_owners.hpp"
#include "src/solver/conductors/point_values.hpp"

namespace tuisku {

/// A point's row of R is on the rank that has its cell. Its charge, and every other vector over the points, is at
/// its owner.
class Surface {
 public:
  /// For the points of the matrix that this rank owns, in so many copies. Collective.
  Surface(const Domain& domain, const ConductorSet& set, const CapacitanceMatrix& matrix, std::int64_t copies);

  [[nodiscard]] std::size_t size() const { return z_.size(); }
  [[nodiscard]] const Vector& z() const { return z_; }
  [[nodiscard]] const Vector& inverse_z() const { return inverse_z_; }

  /// at_points += a · R potential
  void add_interpolated(double a, const Vector& potential, const Vector& at_points) const;
  /// at_nodes += a · Rᵀ charge, from this rank's cells
  void add_deposited(double a, const Vector& charge, const Vector& at_nodes) const;

  /// Whether that reaches a node on a wall of fixed potential.
  [[nodiscard]] bool touches_fixed_wall() const { return touches_fixed_wall_; }

  /// The points by the groups of their conductors. Collective.
  [[nodiscard]] PointGroups grouped(const std::vector<int>& group_of_conductor, int groups) const;
  /// The values at this rank's share of the points, and back. Those of an array are the means over its copies.
  [[nodiscard]] std::vector<double> to_shares(const Vector& at_points) const;
  void from_shares(const std::vector<double>& share, const Vector& at_points) const {
    copy_to_device(at_points, values_.from_shares(share));
  }

 private:
  Surface(const Domain& domain, const ConductorSet& set, const std::vector<NumberedPoint>& owned,
          const std::vector<PointInCell>& in_cells);
  void make_rows(const Domain& domain, const std::vector<PointInCell>& in_cells);

  Communicator comm_;
  Exchange<double> to_owners_;
  SparseMatrix r_, r_transposed_;  ///< Rᵀ has rows only for the nodes that it touches
  bool touches_fixed_wall_ = false;
  PointValues values_;
  double copies_;
  std::vector<int> conductor_of_point_;
  Vector z_, inverse_z_, at_local_points_;
};

}  // namespace tuisku
