// The particles' side of the dielectrics: what lands on them, and the potential that it meets there.
#pragma once

#include "kernels/particles/surfaces/landings.hpp"
#include "src/sim/particles/process.hpp"
#include "src/sim/particles/sheaths.hpp"

namespace tuisku {

class Landing : public ParticleProcess {
 public:
  /// The sheaths must exist. `quantum` is the unit in which charge is counted.
  Landing(const Domain& domain, const Problem& problem, const Bodies& bodies, const Sheaths& sheaths, double quantum);

  [[nodiscard]] const Insulators& view() const { return view_; }
  void on_impacts(const ParticleStep& step) override { book_landings(step.impacts(), view_); }

  /// What has landed in this rank's cells since the last call, less what was emitted.
  void take(const Vector& charge) const { take_landings(view_, quantum_, charge); }
  /// From the owned nodes. Collective.
  void set_density(const Vector& density) const { sheaths_.spread(density, density_); }

 private:
  const Sheaths& sheaths_;
  double quantum_;
  Vector permittivity_, density_, quanta_;
  Array<std::int64_t> landed_;
  Insulators view_;
};

}  // namespace tuisku
