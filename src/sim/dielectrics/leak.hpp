// The current that flows through the dielectrics, by Ohm's law in each cell.
#pragma once

#include "src/sim/dielectrics/media.hpp"
#include "src/sim/stepping/scheme.hpp"

namespace tuisku {

/// Σ value · ∫ E·∇S_i over the cells, at the owned nodes. Of a conductivity, that is what a uniform field brings to
/// each node in a step. Collective.
Vector flux_of_uniform_field(const Domain& domain, const Real3& field, const std::vector<double>& in_cells);

/// Every method is collective.
class Leak {
 public:
  Leak(const SchemeParts& parts, const Media::InCells& cells, const SharedCapacitance& matrix);

  /// Sets `change` to what a step in this field brings the owned nodes. Returns what it takes from each conductor.
  [[nodiscard]] std::vector<double> flow(const Field& field, const Vector& change) const;

 private:
  const Domain& domain_;
  const FieldSolver& solver_;
  Vector conductivity_;
  std::optional<Vector> of_uniform_field_;
  /// A point's charge sets the flux beside it, and so leaks at the rate of the cells around it.
  Vector rates_at_points_, from_points_;
  SparseMatrix by_conductor_;
  std::optional<Sums> totals_;  ///< none without conductors
};

}  // namespace tuisku
