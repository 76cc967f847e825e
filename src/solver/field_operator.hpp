// The left-hand side of the field equations. Their unknowns are φ at the nodes, and then σ at the conductors' points.
//
//     (L + weight · M + D) φ − Rᵀσ
//                        R φ + Z σ
#pragma once

#include "src/solver/background.hpp"
#include "src/solver/conductors/impedances.hpp"
#include "src/solver/iteration_cost.hpp"
#include "src/solver/node_operator.hpp"

namespace tuisku {

/// Every method that computes is collective.
class FieldOperator {
 public:
  /// The matrix is null without conductors.
  FieldOperator(const Domain& domain, const ConductorSet& set, const SharedCapacitance& matrix, const Medium& medium);

  /// How many arrays over the nodes it holds.
  static int vectors(const Mesh& mesh) { return NodeOperator::vectors + UniformBackground::vectors(mesh); }
  static void count(const SolveOutline& solve, CostCounter& cost);

  /// y = A x. `interpolated` is R x, if the caller has it.
  void apply(const Vector& x, const Vector& y, const Vector* interpolated = nullptr) const;
  /// The same in single precision, where the part of x at the nodes is scale · rounded.
  void apply(const Vector& x, double scale, const Array<float>& rounded, const Vector& y,
             const Vector& interpolated) const;
  /// The same for an x that is zero at the nodes. y must be zero.
  void apply_to_charges(const Vector& x, const Vector& y) const;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Vector at_nodes(const Vector& v) const { return slice(v, 0, domain.nodes()); }
  [[nodiscard]] Vector at_points(const Vector& v) const { return slice(v, domain.nodes(), v.size() - domain.nodes()); }

  /// Without a wall of fixed potential, or screening to stand in for one, a constant solves Aφ = 0. A fixed conductor
  /// then sets the potential's level, or else nothing does.
  [[nodiscard]] bool conductor_is_ground() const { return is_singular() && any_fixed_; }
  [[nodiscard]] bool is_ungrounded() const { return is_singular() && !any_fixed_; }

  const Domain& domain;
  NodeOperator on_nodes;
  std::optional<Conductors> conductors;
  std::optional<Impedances> impedances;
  UniformBackground background;

 private:
  [[nodiscard]] bool is_singular() const { return !domain.mesh().grounded() && !on_nodes.is_screened(); }
  /// Adds the conductors' part to y, which has the unsummed product of the nodes' operator.
  void add_conductors(const Vector& x, const Vector& y, const Vector* interpolated) const;

  std::size_t size_;
  bool any_fixed_;
};

}  // namespace tuisku
