// The checks of every step: the solver's residual, the work identity, the particle count and the balance of charge.
#pragma once

#include "src/io/checkpoint/archive.hpp"
#include "src/io/report/report.hpp"
#include "src/sim/problem.hpp"
#include "src/solver/krylov/krylov.hpp"

namespace tuisku {

/// One rank's side of the work identity: its particles gain what the field on its cells gives.
struct WorkBalance {
  double gained;             ///< the change of kinetic energy, before losses, entries and migration
  double given;              ///< −φ·Δρ, from this rank's own cells
  double given_once_summed;  ///< the same after the halo sum, which only the total over ranks need match
  double scale;              ///< a bound on the terms of these sums, to which their rounding is proportional
};

/// Each method is collective, and throws a Failure with status `invalid` on all ranks if its check fails.
class Audit {
 public:
  static constexpr double work_tolerance = 1e-12, charge_tolerance = 1e-10;

  Audit(const Communicator& comm, double solver_tolerance) : comm_(comm), solver_tolerance_(solver_tolerance) {}

  /// Lets the message about a stalled step give its ω_p dt and ω_c dt.
  void describe_step(const Problem& problem);

  void begin_step(std::int64_t step) { step_ = step; }
  /// For a step's own solve, which also counts toward the report's statistics.
  void check_step_solve(const Convergence& convergence);
  /// `step_size` describes the step, if the solve depends on it.
  void check_solve(const std::string& what, const Convergence& convergence, double tolerance,
                   const std::string& step_size = {});
  void check_work(const WorkBalance& balance);
  void check_count(std::int64_t counted, std::int64_t expected);
  /// The report has this check only if it is made.
  void check_charge(const char* between, double missing, double scale);

  void persist(Archive& archive);

  /// The worst of each check so far, and the solver's statistics.
  void fill(Report& report) const;

 private:
  [[noreturn]] void fail(const std::string& message) const;

  Communicator comm_;
  double solver_tolerance_;
  std::string step_size_;  ///< empty if the step does not enter the field equations
  bool has_fixed_wall_ = true;
  std::int64_t step_ = 0, solves_ = 0, iterations_ = 0, newton_iterations_ = 0;
  int iterations_max_ = 0;
  double earlier_tolerance_ = 0;  ///< the loosest before a restart, which `residual_max_` covers too
  double residual_max_ = 0, work_error_ = 0, count_error_ = 0;
  double charge_error_ = -1;  ///< until it is checked
  std::vector<int> wrong_ranks_;
};

}  // namespace tuisku
