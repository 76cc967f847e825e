// The conductors' part of the field equations, and of the preconditioner.
//
//     (L + cM) φ − Rᵀσ = b
//           R φ + Z σ  = V
//
// A floating group's V is unknown and its Σσ is given. The solver needs no unknown for it: every vector that it
// forms has the right Σσ, and the group's mean is taken out of the second row.
#pragma once

#include "src/solver/conductors/array_coupling.hpp"
#include "src/solver/conductors/capacitance.hpp"
#include "src/solver/conductors/surface.hpp"

namespace tuisku {

class Conductors {
 public:
  /// Collective.
  Conductors(const Domain& domain, const ConductorSet& set, const SharedCapacitance& matrix);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] const Capacitance& capacitance() const { return capacitance_; }
  [[nodiscard]] Capacitance& capacitance() { return capacitance_; }

  /// y = R φ + Z σ
  void potential_at_points(const Vector& potential, const Vector& charge, const Vector& y) const;
  /// Takes each floating group's mean out of y.
  void remove_floating_means(const Vector& y) const;
  /// σ = Z⁻¹ r, after shifting r, in place, on each floating group so that the group gains no charge.
  void local_charge(const Vector& r, const Vector& sigma) const;
  /// Adds to σ the equilibrium distributions that give each floating group the charge wanted, or none if that is empty.
  void set_floating_charges(const std::vector<double>& charges, const Vector& sigma) const;

  /// σ = C r, corrected so that no floating group gains charge.
  void precondition(const Vector& r, const Vector& sigma) const;
  /// Whether there are fixed conductors, and no wall of fixed potential.
  [[nodiscard]] bool has_ground() const { return sets_.size() > floating_; }
  /// The same for that case, where they also take up a net charge: one number, or none for zero. Returns the rise of
  /// their potential.
  Vector precondition(const Vector& r, const Vector& net_charge, const Vector& sigma) const;

 private:
  /// Gives the sets that the inverse covers the charges in `by_set_`, and leaves their potentials' rises in `rises_`.
  void balance(const Vector& inverse, const Vector& sigma) const;

  Surface surface_;
  Capacitance capacitance_;
  std::optional<ArrayCoupling> coupling_;
  int floating_;
  /// Those whose charge is prescribed: the floating groups and then, if no wall is fixed, all fixed conductors.
  PointGroups sets_;
  Vector is_floating_, parallel_z_;          ///< for each set; the second is 1/Σ(1/Z) for a floating one
  Vector by_set_, rises_;                    ///< work space
  Vector equilibria_;                        ///< C E, one set after another
  Vector floating_inverse_, whole_inverse_;  ///< of EᵀC E
};

}  // namespace tuisku
