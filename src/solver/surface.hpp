// The conductors' points as the solver sees them: R, Z, and sums by conductor.
#pragma once

#include "physics/green.hpp"
#include "src/comm/domain.hpp"
#include "src/solver/point_owners.hpp"
#include "src/solver/point_values.hpp"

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

  /// The sum over each conductor's points, on all ranks.
  [[nodiscard]] std::vector<double> totals(const Vector& at_points) const;
  /// The values at this rank's share of the points, and back. Those of an array are the means over its copies.
  [[nodiscard]] std::vector<double> to_shares(const Vector& at_points) const;
  void from_shares(const std::vector<double>& share, const Vector& at_points) const {
    copy_to_device(at_points, values_.from_shares(share));
  }
  /// Adds each conductor's value at all its points.
  void add_uniform(const std::vector<double>& values, const Vector& at_points) const;

 private:
  Surface(const Domain& domain, const ConductorSet& set, const std::vector<NumberedPoint>& owned,
          const std::vector<PointInCell>& in_cells);
  void make_rows(const Domain& domain, const std::vector<PointInCell>& in_cells);

  Communicator comm_;
  Exchange<double> to_owners_;
  SparseMatrix r_, r_transposed_;  ///< Rᵀ has rows only for the nodes that it touches
  SumPlan touched_nodes_;
  PointValues values_;
  double copies_;
  SparseMatrix members_, members_transposed_;
  Vector z_, inverse_z_, at_local_points_, at_touched_nodes_, by_conductor_;
};

}  // namespace tuisku
