// The Gauss correction. In the implicit scheme ρ drifts away from the particles; this moves the particles back to ρ,
// which changes no energy. In a box that particles can leave, false charge would still gather near the surfaces that
// absorb and where the plasma is too thin to be moved; only there is ρ set to the particles' charge.
#pragma once

#include "src/sim/plasma.hpp"
#include "src/solver/field_solver.hpp"

namespace tuisku {

/// Σ qS − J/2 with the background, on the owners: the ρ that the particles stand for.
/// The last deposit must have been explicit and unmagnetized.
void charge_of_particles(const Domain& domain, const Sources& sources, const Vector& background, const Vector& charge);

class GaussCorrection {
 public:
  GaussCorrection(const Domain& domain, const Problem& problem, const Bodies& bodies, const FieldSolver& solver);

  /// Leaves the plasma deposited as it found it, ready for a step. Collective.
  Convergence apply(Plasma& plasma, FieldSolver& solver, const Vector& background, const Vector& charge);
  [[nodiscard]] double tolerance() const;

 private:
  const Domain& domain_;
  const Problem& problem_;
  Electrodes grounded_;
  Field psi_;
  Vector mismatch_, density_, near_absorber_;
};

}  // namespace tuisku
