// What a run sees of its collisions leaving their range. A discharge finds its own density and temperature, so its deck
// cannot tell. docs/validation.md has the runs behind the limits.
#pragma once

#include "src/base/warning.hpp"
#include "src/deck/settings.hpp"
#include "src/sim/collisions/gas.hpp"

namespace tuisku {

class GasWatch {
 public:
  GasWatch(const Settings& deck, const Problem& problem);

  /// Takes each row of the history.
  void note(const Observation& row);
  /// Judges the rows since the last call, with each species' present count and variances of velocity.
  Warnings look(const Gas& gas, const std::vector<double>& counts, const std::vector<Real3>& variances,
                double weight_factor, bool is_steady);
  void persist(Archive& archive);

 private:
  /// Over the rows since the last look.
  struct Sums {
    double particle_steps = 0, collisions = 0;
    double lost = 0;  ///< the energy that those take, in the deck's unit
  };

  void judge_step(int species, Warnings& warnings) const;
  void judge_bulk(int species, double count, double variance, double weight_factor, Warnings& warnings) const;
  void judge_tables(const Gas& gas, Warnings& warnings) const;

  const Settings& deck_;
  const Problem& problem_;
  std::vector<Sums> sums_;
  std::int64_t last_row_ = 0;
};

}  // namespace tuisku
