// The Gauss correction. In the implicit scheme ρ drifts away from the particles, and either can be brought to the
// other.
//
// Shifting the particles changes no energy. Resetting ρ is exact and cheap, but gives the field the energy of the
// mismatch's noise. So it serves only in a box that particles can leave: everywhere if that noise is slight, and
// otherwise where the plasma is too thin to be shifted.
//
// Beside Boltzmann species, such a box is reset in every step. They turn a mismatch of 10 % into 0.1 kT on any cell,
// and ions that are colder than that gather in its wells, until most of their current is gone.
#pragma once

#include "src/sim/particles/plasma.hpp"
#include "src/solver/field_solver.hpp"

namespace tuisku {

/// Σ qS − J/2 with the background, on the owners: the ρ that the particles stand for.
/// The last deposit must have been a `charge_deposit`.
void charge_of_particles(const Domain& domain, const Sources& sources, const Vector& background, const Vector& charge);

/// Every method is collective.
class GaussCorrection {
 public:
  static constexpr int vectors = 5;

  GaussCorrection(const Domain& domain, const Problem& problem, const FieldSolver& solver);

  /// Before the step of this number.
  [[nodiscard]] bool due(std::int64_t step) const { return step > 0 && step % problem_.numerics.gauss_every == 0; }
  /// Leaves the plasma deposited as it found it, ready for a step.
  Convergence apply(Plasma& plasma, FieldSolver& solver, const Electrodes& electrodes, const Vector& background,
                    const Vector& charge);
  /// Before each step: adds its part of the last reset. One sudden reset would set the sheaths swinging.
  void go_on_resetting(const Vector& charge);

  void persist(Archive& archive);
  [[nodiscard]] double tolerance() const { return problem_.solver.rough_tolerance(tuned::gauss_tolerance); }

 private:
  void form_mismatch(const Plasma& plasma, const Vector& background, const Vector& charge) const;
  /// Returns g.
  double shift(Plasma& plasma, FieldSolver& solver, Convergence& convergence);
  /// On walls of fixed potential ρ makes no field, and only the output reads it. On far walls no shift can mend it. The
  /// mismatch is left zero there.
  void reset_walls(const Vector& charge) const;
  /// Spreads the mismatch over the steps to come: on the conductors, and at the nodes with less Σ q²/m than `least`.
  void begin_reset(const Plasma& plasma, const FieldSolver& solver, double least);

  const Domain& domain_;
  const Problem& problem_;
  Electrodes grounded_;
  Field psi_;
  Vector mismatch_, scratch_, on_fixed_wall_, reset_;
  int steps_of_reset_ = 0;
};

}  // namespace tuisku
