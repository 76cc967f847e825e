// The charge that the dielectrics hold. It lies on the nodes beside ρ, so that the Gauss correction leaves it alone.
#pragma once

#include "src/sim/dielectrics/landing.hpp"
#include "src/sim/dielectrics/leak.hpp"
#include "src/sim/stepping/census.hpp"

namespace tuisku {

class Dielectrics : public StepProcess {
 public:
  /// The census must end a step before this does. `matrix` is null without conductors.
  Dielectrics(const SchemeParts& parts, const Media::InCells& cells, const Census& census,
              const SharedCapacitance& matrix);

  /// How many arrays over the nodes they take, here and in the solver and the sheaths.
  static int vectors(const Problem& problem) { return problem.dielectrics.empty() ? 0 : 13; }

  void connect(double time, std::int64_t done, Electrodes& electrodes) const override;
  void after_solve(const Step& step) override { queue_potentials(step.field); }
  void read_field(Step& step) override;
  void end_step(const Step& step) override;
  void observe(const Interval& interval, Observation& seen) override;
  void add_levels(Observation& seen) const override { seen.dielectrics = levels_; }
  void persist(Archive& archive) override;

  /// At the owned nodes.
  [[nodiscard]] const Vector& charge() const { return charge_; }

 private:
  void survey_surfaces();
  void queue_potentials(const Field& field) const;
  /// Returns the change of all the charge in this step.
  double read_levels();
  void show_density() const;

  SchemeParts parts_;
  const Census& census_;
  const Landing* landing_;  ///< null in a vacuum
  int conductors_, count_;
  Vector charge_, change_, inverse_areas_;
  std::optional<Vector> polarization_;  ///< by a uniform electric field
  std::optional<Leak> leak_;
  /// These give each one's mean surface potential, from the potential and the charge, and its surface's charge.
  SparseMatrix of_potential_, of_kink_, of_charge_;
  std::vector<double> of_uniform_field_;  ///< what that adds to the first
  Sums sums_;
  std::vector<Observation::OfDielectric> levels_;
  std::vector<double> leaked_;  ///< out of each conductor and dielectric since the last observation
};

}  // namespace tuisku
