// Gives the solves what a uniform electric field adds to the conductors' potentials.
#pragma once

#include "src/sim/bodies/bodies.hpp"
#include "src/sim/stepping/process.hpp"

namespace tuisku {

class Motion : public StepProcess {
 public:
  /// `owned` are the points of this rank's σ, which repeats them for each copy of an array that it has.
  Motion(const Bodies& bodies, const std::vector<NumberedPoint>& owned, std::size_t points) {
    std::vector<double> potentials(points);
    for (std::size_t n = 0; n < points; ++n) {
      const NumberedPoint& point = owned[n % owned.size()];
      potentials[n] = bodies.motion[point.conductor](point.x);
    }
    potentials_ = to_device("tuisku::motion::potentials", potentials);
  }

  void connect(double /*time*/, std::int64_t /*done*/, Electrodes& electrodes) const override {
    electrodes.offsets.push_back(potentials_);
  }

 private:
  Vector potentials_;
};

}  // namespace tuisku
