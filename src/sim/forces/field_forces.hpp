// The part of the force on the conductors that follows from the field: its pull on their charge, and the pressure of
// the species that are fluids.
#pragma once

#include "src/sim/stepping/process.hpp"
#include "src/sim/stepping/scheme.hpp"

namespace tuisku {

class FieldForces : public StepProcess, SchemeParts {
 public:
  /// `owned` are the points of this rank's σ, which repeats them for each copy of an array that it has.
  FieldForces(const SchemeParts& parts, const std::vector<NumberedPoint>& owned);

  void after_solve(const Step& step) override;
  void observe(const Interval& interval, Observation& seen) override;
  void persist(Archive& archive) override;

 private:
  /// Each point sums the three parts of σE, then σ, and then the pressure.
  enum Sum { charge = 3, pressure, sums };
  /// Each conductor has the parts of its force and of its torque, and then its charge.
  static constexpr int totals_per_conductor = 7;

  [[nodiscard]] Vector sum(int which) const { return slice(sums_, which * points_, points_); }
  /// Moves all points' sums into `totals_`.
  void gather();

  const std::vector<NumberedPoint>& owned_;
  std::size_t points_;
  Vector at_nodes_, at_points_, sums_;
  std::vector<double> totals_;
};

}  // namespace tuisku
