// Follows the residual of one solve: whether to go on, whether to try harder, and why it fell short.
#pragma once

#include <vector>

namespace tuisku {

/// Why a solve ended above its tolerance.
enum class Shortfall {
  iterations,  ///< they ran out while the residual still fell
  stall,       ///< the residual had all but stopped falling
  rounding,    ///< the iteration's own residual fell, and the true one did not follow
  newton,      ///< each linear solve converged, and Newton's iteration did not
};

/// All ranks give it the same numbers, and so take the same decisions.
class SolveProgress {
 public:
  /// All residuals are norms, in the units of `goal`. If it `trusts`, a claim to have met the goal ends the solve.
  SolveProgress(double residual, double goal, int max_iterations, bool trusts)
      : residuals_{residual}, goal_(goal), best_(residual), max_iterations_(max_iterations), trusts_(trusts) {}

  /// Takes the residual that one more iteration claims.
  void add(double residual) { residuals_.push_back(residual); }
  /// Replaces the last claim by the true residual.
  void confirm(double residual);

  [[nodiscard]] int iterations() const { return int(residuals_.size()) - 1; }
  [[nodiscard]] double residual() const { return residuals_.back(); }
  [[nodiscard]] bool finished() const;
  [[nodiscard]] bool needs_no_proof() const { return trusts_ && residual() <= goal_; }
  /// An iteration changes the solution in proportion to the residual. From this one down, the error of a product in
  /// single precision is therefore too small to keep the true residual from the goal.
  [[nodiscard]] double rough_from() const { return 4e6 * goal_; }
  /// Whether, at the rate of the last `window` iterations, the solve would take over `iterations` in all.
  [[nodiscard]] bool slower_than(int iterations, int window) const;
  [[nodiscard]] Shortfall shortfall() const;

 private:
  std::vector<double> residuals_;  ///< at the start, and after each iteration
  double goal_, best_;             ///< `best_` is the least true residual
  int max_iterations_;
  bool trusts_;
  int false_claims_ = 0;  ///< since the true residual last fell
};

}  // namespace tuisku
