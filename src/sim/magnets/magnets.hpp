// The turn of the particles in a magnetic field that varies.
#pragma once

#include "src/comm/domain.hpp"
#include "src/sim/particles/process.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {

class Gyration : public ParticleProcess {
 public:
  Gyration(const Domain& domain, const Problem& problem);

  /// How many arrays over the nodes it holds.
  static int vectors(const Problem& problem) { return problem.applied_field ? 3 : 0; }

  void before_solve(const ParticleStep& step, const Vector& current) override;
  void before_pass(const ParticleStep& /*step*/, Pass& pass) override { pass.magnetic_field = view(); }

 private:
  [[nodiscard]] MagneticField view() const { return {domain_.block().layout, pointer(components_)}; }

  const Domain& domain_;
  Vector components_;
};

/// In the deck's unit. Along a flat axis, that of the box's middle.
Real3 applied_field_at(const Problem& problem, const Int3& node);

}  // namespace tuisku
