// The time step. The state is the positions at step n + ½, and the velocities and the node charge ρ at step n.
#pragma once

#include "src/sim/stepping/audit.hpp"
#include "src/sim/stepping/gauss.hpp"

namespace tuisku {

/// Every method is collective.
class Simulation {
 public:
  /// Starts at step 0, or from a saved state.
  Simulation(const Domain& domain, const Problem& problem, const Bodies& bodies, Audit& audit,
             Variant variant = default_variant, Archive* saved = nullptr);

  void persist(Archive& archive);

  void step();
  /// The history's row for the present step, in the deck's units and in the order of `history_columns`.
  /// Currents are those since the row before.
  std::vector<double> observe();

  [[nodiscard]] std::int64_t steps_done() const { return step_; }
  [[nodiscard]] std::int64_t particles() const;
  [[nodiscard]] double particle_steps() const { return particle_steps_; }
  [[nodiscard]] int iterations() const { return last_solve_.iterations; }
  /// This rank's cells, particles and bytes of C. It needs no other rank.
  [[nodiscard]] std::map<std::string, double> load() const;
  [[nodiscard]] const Plasma& plasma() const { return plasma_; }
  [[nodiscard]] const FieldSolver& solver() const { return solver_; }
  /// The field of the latest half step or, before the first step, the one last observed.
  [[nodiscard]] const Field& latest_field() const { return step_ > 0 ? half_step_ : whole_step_; }
  [[nodiscard]] std::vector<double> surface_charges() const { return solver_.surface_charges(latest_field()); }
  /// ρ, or the explicit scheme's Σ qS, with the background. It holds until the next step or observation.
  const Vector& node_charge();

 private:
  /// Sets ρ from the loaded particles.
  void start_charge();
  /// The right-hand side of this step's solve, summed onto the owners.
  const Vector& source_charge();
  [[nodiscard]] Electrodes electrodes(double step) const;
  void solve_field();
  /// Returns the field's side of the work identity.
  WorkBalance update_charge();
  void push_particles(WorkBalance work);
  void take_census();
  /// Solves L φ = ρ for the field at the present whole step.
  const Field& whole_step_field();

  const Domain& domain_;
  const Problem& problem_;
  const Bodies& bodies_;
  Audit& audit_;
  Plasma plasma_;
  FieldSolver solver_;
  std::optional<GaussCorrection> gauss_;
  Field half_step_, whole_step_;
  Vector background_, charge_, scratch_;
  Vector booked_;  ///< what losses and entries added to ρ in the last move
  std::vector<double> floating_charges_;

  std::int64_t step_ = 0, observed_step_ = 0;
  Convergence last_solve_;
  double particle_steps_ = 0;
  double response_ = 0;  ///< Σ q²/m on this rank
  std::vector<std::int64_t> counts_, ledger_since_observed_;
};

}  // namespace tuisku
