// The sources that drive walls and conductors: the charge that each has delivered, and what its impedance makes of
// that.
//
//     source − V = q/C + R dq/dt
//
// The derivative is the backward difference of second order, so the circuit is stable at any step and does not ring.
#pragma once

#include "src/sim/stepping/charging.hpp"

namespace tuisku {

/// Times are in steps.
class Supplies : public StepProcess {
 public:
  /// The census and the charging must end a step before this does.
  Supplies(const Problem& problem, const Bodies& bodies, const Census& census, const Charging& charging);

  [[nodiscard]] bool any() const { return !sources_.empty(); }

  /// Before the first step: what the groups start with has not come through their sources.
  void start();

  /// Turns electrodes that have what their groups collected into those of the circuits.
  void connect(double time, std::int64_t done, Electrodes& electrodes) const override;
  void read_field(Step& step) override;
  void end_step(const Step& step) override;
  void observe(const Interval& interval, Observation& seen) override;
  void persist(Archive& archive) override;

 private:
  /// The true charge that a wall gained from the plasma in a step.
  [[nodiscard]] double gained_by_wall(int wall, std::int64_t done) const;

  const Problem& problem_;
  const Bodies& bodies_;
  const Census& census_;
  const Charging& charging_;
  std::vector<Circuit::Source> sources_;
  std::array<std::vector<double>, wall_count> wall_profiles_;  ///< each species' mean on each driven wall
  std::vector<double> collected_;                              ///< from the plasma, by all that each feeds
  std::vector<double> last_, before_last_;                     ///< q at the last two solves
  std::vector<double> charges_, energies_, times_;             ///< since the last observation
};

}  // namespace tuisku
