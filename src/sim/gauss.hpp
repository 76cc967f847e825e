// The Gauss correction. In the implicit scheme ρ drifts away from the particles; this moves the particles back to ρ,
// which changes no energy. Only near surfaces that absorb, where false charge would gather, is ρ moved to them.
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
  Vector mismatch_, near_absorber_;
};

}  // namespace tuisku
