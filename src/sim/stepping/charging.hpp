// What the conductors collect of the fluids, and the charge that their groups and coatings keep of all species.
#pragma once

#include "src/sim/stepping/census.hpp"
#include "src/sim/stepping/scheme.hpp"
#include "src/sim/surfaces/coatings.hpp"

namespace tuisku {

class Charging : public StepProcess {
 public:
  /// The census must be taken before `end_step`. `matrix` is null without conductors.
  Charging(const SchemeParts& parts, const Scheme& scheme, const Census& census, const SharedCapacitance& matrix);

  /// How many arrays over the nodes it holds.
  static int vectors(const Problem& problem) {
    return int(problem.has_conductors && (problem.has_fluids || problem.charging_speedup > 1));
  }

  void connect(double time, std::int64_t done, Electrodes& electrodes) const override;
  void after_solve(const Step& step) override;
  void end_step(const Step& step) override;
  /// Gives the fluids' currents to the conductors.
  void observe(const Interval& interval, Observation& seen) override;
  void add_levels(Observation& seen) const override;
  void persist(Archive& archive) override;

  /// What each group has collected.
  [[nodiscard]] const std::vector<double>& charges() const { return charges_; }
  /// Before the first step.
  void start_with(const std::vector<double>& charges) { charges_ = charges; }
  /// The true charge that a conductor gained from the plasma and the dielectrics in the last step.
  [[nodiscard]] double gained(int conductor) const;
  /// The particles that the coatings' faces gained in it, of one species.
  [[nodiscard]] double on_coatings(int species) const { return on_coatings_[species]; }
  [[nodiscard]] const std::optional<Coatings>& coatings() const { return coatings_; }

  /// Fills in the fluids' lists of a SurfaceTally, with what has landed since the last call.
  void tally_fluids(std::vector<double>& tally);

 private:
  /// Who takes what the conductors have absorbed of the fluids.
  enum Reader : int { history, surfaces };
  /// What a group's current of the fluids depends on, beside its own charge.
  struct Surroundings {
    const std::vector<double>& supplied;  ///< to each group in the next step
    double spare;                         ///< of their charge in the box; infinite if a ground renews it
  };
  static constexpr double no_aim = 1e300;

  [[nodiscard]] std::size_t entry(int species, int conductor) const {
    return conductor * problem_.species.size() + species;
  }
  /// Now and then: finds how the groups' potentials answer to their charges.
  void measure(const Step& step);
  /// The fluids' current to a group, and its derivative, if its potentials were to rise by so much.
  [[nodiscard]] std::array<double, 2> fluid_current(int group, double rise) const;
  /// The rise at which to take that current, beside this one of the particles.
  [[nodiscard]] double rise_of(int group, double factor, double current, const Surroundings& around) const;
  /// The factor on a group's net current. Updates the running means behind it.
  double speedup(int group, const std::vector<double>& potentials, std::int64_t step);
  /// Returns what the faces collected, and sets the potentials that the fluids see there.
  std::vector<double> collect_on_coatings(const std::vector<double>& potentials, std::int64_t step);
  Coatings::GroupStep advance_group(int group, double factor, const std::vector<double>& potentials,
                                    const Surroundings& around);
  /// The charge that undoes what its coatings have done to a sped-up group's potential. It is to `gain` so much beside.
  double steer(int group, double potential, double gain);

  const Problem& problem_;
  const Bodies& bodies_;
  FieldSolver& solver_;
  const std::optional<Fluids>& fluids_;
  const Census& census_;
  std::vector<std::vector<int>> members_;  ///< the conductors of each group
  std::vector<double> charges_, elastances_;
  std::vector<double> leaked_;  ///< see Step
  /// These three have an entry for each conductor and species.
  std::vector<double> gains_;       ///< in the last step, in the unit of SpeciesSetup::absorbed_charge
  std::vector<double> potentials_;  ///< at which a bare conductor would get its current of a fluid
  std::array<std::vector<double>, 2> untaken_;
  std::vector<double> rates_;  ///< for each conductor, see RateLimit
  std::vector<double> aims_;   ///< the potential that each group was last steered to
  RateLimit no_current_;
  std::optional<Coatings> coatings_;
  std::vector<double> on_coatings_;
  std::optional<Field> scratch_;
};

}  // namespace tuisku
