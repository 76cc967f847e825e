// The field's condition at far walls: ∂φ/∂n = −β φ, with β = (r̂·n) k/r. It adds a diagonal to L.
//
// What those walls let in answers to their potential, and one step's answer can be many times the charge that would
// undo it. So they also hold each step's potential near its running mean φ̄, as the plasma beyond them would: the
// equation gains H (φ − φ̄). That term is zero in the mean, and changes no steady state.
#pragma once

#include "src/sim/stepping/multipoles.hpp"
#include "src/sim/stepping/process.hpp"

namespace tuisku {

class FarField : public StepProcess {
 public:
  FarField(const Domain& domain, const Problem& problem, const Bodies& bodies, const SharedCapacitance& capacitance);

  /// How many arrays over the nodes it takes, with the solver's own.
  static int vectors(const Problem& problem) { return problem.mesh.has_far_walls() ? 3 + int(problem.has_fluids) : 0; }

  /// At the owned nodes.
  [[nodiscard]] const Vector& diagonal() const { return diagonal_; }

  void connect(double /*time*/, std::int64_t /*done*/, Electrodes& electrodes) const override {
    electrodes.held_charges.push_back(held_);
  }
  void after_solve(const Step& step) override;
  void persist(Archive& archive) override { archive.nodes("far.held", held_); }

 private:
  Vector hold_, held_;  ///< H, and the running mean of Hφ and of the multipoles' charge
  double memory_;       ///< of that mean, in steps
  Vector diagonal_;
  std::optional<Multipoles> multipoles_;
};

}  // namespace tuisku
