// The time step. The state is the positions at step n + ½, the velocities at step n, and what the scheme keeps.
#pragma once

#include "src/sim/dielectrics/dielectrics.hpp"
#include "src/sim/forces/field_forces.hpp"
#include "src/sim/stepping/charge_balance.hpp"
#include "src/sim/stepping/far_field.hpp"
#include "src/sim/stepping/motion.hpp"
#include "src/sim/stepping/supplies.hpp"
#include "src/sim/stepping/wall_fluxes.hpp"

namespace tuisku {

struct SimulationOptions {
  Archive* saved = nullptr;       ///< the state to go on from, in place of step 0
  SharedCapacitance capacitance;  ///< of an earlier simulation of these conductors, in place of a new one
  double spare_bytes = HUGE_VAL;  ///< that a rank has beside what was planned
  std::function<std::unique_ptr<Scheme>(const SchemeParts&)> scheme = make_scheme;
  std::optional<PooledStore> earlier_store;  ///< with the particles, if `saved` is a Handover
};

/// Every method is collective.
class Simulation {
 public:
  Simulation(const Domain& domain, const Problem& problem, const Bodies& bodies, Audit& audit,
             const SimulationOptions& options = {});

  void persist(Archive& archive);

  /// `before_move` may look at the particles and `step_field`.
  void step(const std::function<void()>& before_move = {});
  [[nodiscard]] const Field& step_field() const { return scheme_->step_field(); }
  /// Currents are those since the call before.
  Observation observe();
  /// Only the columns of the kind `level`, which cost next to nothing.
  [[nodiscard]] Observation levels() const;

  [[nodiscard]] std::int64_t steps_done() const { return step_; }
  [[nodiscard]] std::int64_t steps_unobserved() const { return step_ - observed_step_; }
  [[nodiscard]] double weight_factor() const { return problem_.weight_factor; }
  [[nodiscard]] std::int64_t particles() const { return census_.particles(); }
  [[nodiscard]] double particle_steps() const { return particle_steps_; }
  [[nodiscard]] const Convergence& last_solve() const { return last_solve_; }
  /// This rank's cells, particles and bytes of C. It needs no other rank.
  [[nodiscard]] std::map<std::string, double> load() const;
  [[nodiscard]] const Plasma& plasma() const { return plasma_; }
  /// Null without conductors.
  [[nodiscard]] const SharedCapacitance& capacitance() const { return capacitance_; }

  /// The field of the latest half step or, before the first step, the one last observed.
  [[nodiscard]] const Field& latest_field() const { return scheme_->latest_field(step_); }
  [[nodiscard]] std::vector<double> surface_charges() const { return solver_.surface_charges(latest_field()); }
  /// With the background. It holds until the next step or observation.
  const Vector& node_charge() { return scheme_->whole_charge(step_); }
  /// Of one species, on the owners, in units of its weight.
  void number_at_nodes(int species, const Vector& numbers) const;
  /// In a run that writes fields: the lists of the SurfaceTally since the last call, at this rank's share of the
  /// points, in the unit of SpeciesSetup::absorbed_charge.
  std::vector<double> take_surface_tally();
  [[nodiscard]] const std::optional<Coatings>& coatings() const { return charging_.coatings(); }
  [[nodiscard]] const std::optional<Dielectrics>& dielectrics() const { return dielectrics_; }
  /// In this rank's cells.
  [[nodiscard]] const Vector& permittivity() const { return solver_.permittivity(); }
  /// How many steps later than the present one those are.
  [[nodiscard]] double field_lead() const { return step_ > 0 ? -0.5 : charge_lead(); }
  [[nodiscard]] double charge_lead() const { return scheme_->charge_lead(); }

 private:
  [[nodiscard]] SchemeParts parts() { return {domain_, problem_, bodies_, plasma_, solver_, audit_}; }
  [[nodiscard]] Electrodes electrodes(double step) const;
  void charge_to_initial_potentials();
  void move_particles(const Step& step);
  void check_work(WorkBalance work);
  /// What the latest field says, for the processes to add to.
  [[nodiscard]] Observation conductor_levels() const;

  const Domain& domain_;
  const Problem& problem_;
  const Bodies& bodies_;
  Audit& audit_;
  SharedCapacitance capacitance_;  ///< first, so that its set-up has the memory of all the rest
  Plasma plasma_;
  std::unique_ptr<FarField> far_field_;  ///< null without far walls
  Media::InCells media_;                 ///< until the set-up has ended
  FieldSolver solver_;
  std::unique_ptr<Scheme> scheme_;
  Census census_;
  Charging charging_;
  Supplies supplies_;
  std::optional<Dielectrics> dielectrics_;
  std::optional<Motion> motion_;
  std::optional<FieldForces> forces_;
  std::optional<WallFluxes> wall_fluxes_;
  std::optional<ChargeBalance> balance_;
  std::vector<StepProcess*> processes_;  ///< of those, in the order in which they act

  std::int64_t step_ = 0, observed_step_ = 0;
  Convergence last_solve_;
  double particle_steps_ = 0;
};

}  // namespace tuisku
