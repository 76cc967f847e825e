// The potential that particles near surfaces move in: the step's own, and its running mean.
#pragma once

#include "kernels/particles/sheath.hpp"
#include "src/comm/domain.hpp"
#include "src/io/archive.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {

/// The depth, reach and walls of a problem's sheaths, without their arrays.
Sheath plan_sheath(const Problem& problem);

/// Every method is collective.
class Sheaths {
 public:
  Sheaths(const Domain& domain, const Problem& problem, const Scene& scene, int conductors);

  /// On a rank with these cells.
  static double bytes_for(const Problem& problem, const Box& cells);

  /// Takes a step's potential, and that of each conductor.
  void update(const Vector& potential, const std::vector<double>& conductor_potentials);
  void persist(Archive& archive);

  [[nodiscard]] const Sheath& view() const { return sheath_; }
  /// With its copies filled. Empty if there are no sheaths.
  [[nodiscard]] const Vector& mean_potential() const;

 private:
  const Domain& domain_;
  Sheath sheath_;
  std::optional<Exchange<double>> halo_;
  Vector mean_;
  std::int64_t samples_ = 0;
  double promptness_ = 1;  ///< the weight of the step's own potentials in a barrier, beside their means
  std::vector<double> potentials_, mean_potentials_;  ///< of the targets, and of the conductors
};

}  // namespace tuisku
