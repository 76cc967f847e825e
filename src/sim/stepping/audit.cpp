#include "src/sim/stepping/audit.hpp"

#include <fmt/ranges.h>

namespace tuisku {
namespace {

/// Infinite where a term is not a number, so that a maximum cannot lose it.
double relative_error(double difference, double scale) {
  if (difference == 0) return 0;
  const double error = std::abs(difference) / scale;
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : error;
}

}  // namespace

void Audit::fail(const std::string& message) const {
  throw Failure(Status::invalid, fmt::format("step {}: {}", step_, message));
}

void Audit::describe_step(const Problem& problem) {
  double plasma_squared = 0, cyclotron = 0;
  for (const SpeciesSetup& setup : problem.species) {
    const Species& particle = setup.particle;
    plasma_squared +=
        setup.population.per_cell * particle.charge * particle.charge / particle.mass / problem.mesh.cell_volume();
    if (setup.population.per_cell > 0) cyclotron = std::max(cyclotron, 2 * norm(particle.gyration));
  }
  has_fixed_wall_ = problem.mesh.grounded();
  if (problem.deposit.implicit && plasma_squared > 0)
    step_size_ = fmt::format("ω_p dt = {:.3g} and ω_c dt = {:.3g}", std::sqrt(plasma_squared), cyclotron);
}

void Audit::check_step_solve(const Convergence& convergence) {
  ++solves_;
  iterations_ += convergence.iterations;
  newton_iterations_ += convergence.newton_iterations;
  iterations_max_ = std::max(iterations_max_, convergence.iterations);
  check_solve("the field solve", convergence, solver_tolerance_, step_size_);
  residual_max_ = std::max(residual_max_, convergence.residual);
}

void Audit::check_solve(const std::string& what, const Convergence& convergence, double tolerance,
                        const std::string& step_size) {
  if (convergence.residual <= tolerance) return;
  residual_max_ = convergence.residual;
  if (!std::isfinite(convergence.residual)) fail(what + " met a value that is not a number");
  constexpr double most_rounding = 1e-7;  // a residual above this has another cause
  const std::string if_stalled =
      !step_size.empty()
          ? " at " + step_size + "; shorten time.dt"
          : "; make the cells nearer to cubes, and keep conductors a cell away from each other and from the walls";
  std::string cause = "It is still converging; raise solver.max_iterations";
  if (convergence.shortfall == Shortfall::stall) cause = "It has stalled" + if_stalled;
  if (convergence.shortfall == Shortfall::rounding && convergence.residual < most_rounding)
    cause = "The tolerance is under what rounding allows; raise solver.tolerance";
  else if (convergence.shortfall == Shortfall::rounding)
    cause = has_fixed_wall_ ? "It has diverged" + if_stalled
                            : "It has diverged, since too little sets the potential's level; give a wall a potential";
  if (convergence.shortfall == Shortfall::newton)
    cause =
        "Newton's iteration has found no solution; check that something balances the Boltzmann species' charge, or "
        "raise solver.max_iterations";
  fail(fmt::format("{} did not converge: its residual is {:.3g} after {} iterations, and the tolerance {:.3g}. {}",
                   what, convergence.residual, convergence.iterations, tolerance, cause));
}

void Audit::check_work(const WorkBalance& balance) {
  const double own = relative_error(balance.gained - balance.given, balance.scale);
  std::vector<double> totals{balance.gained - balance.given_once_summed, balance.scale};
  comm_.sum_each(totals);
  const double worst = comm_.max(own), overall = relative_error(totals[0], totals[1]);
  work_error_ = std::max({work_error_, worst, overall});
  if (worst > work_tolerance) {
    std::vector<int> wrong(comm_.size());
    wrong[comm_.rank()] = int(own > work_tolerance);
    comm_.sum_each(wrong);
    for (int rank = 0; rank < comm_.size(); ++rank)
      if (wrong[rank] != 0) wrong_ranks_.push_back(rank);
    fail(fmt::format("the work identity is off by {:.3g} on rank {}", worst, fmt::join(wrong_ranks_, ", ")));
  }
  if (overall > work_tolerance)
    fail(fmt::format("the work identity holds on each rank, and is off by {:.3g} after the halo sum", overall));
}

void Audit::check_count(std::int64_t counted, std::int64_t expected) {
  if (counted == expected) return;
  count_error_ = double(counted - expected);
  fail(fmt::format("a species has {} particles, and its losses and entries leave {}", counted, expected));
}

void Audit::check_charge(const char* between, double missing, double scale) {
  const double error = relative_error(missing, scale);
  charge_error_ = std::max(charge_error_, error);
  if (error > charge_tolerance) fail(fmt::format("the balance of charge between {} is off by {:.3g}", between, error));
}

void Audit::persist(Archive& archive) {
  if (!archive.reading()) earlier_tolerance_ = std::max(earlier_tolerance_, solver_tolerance_);
  archive.value("audit.tolerance", earlier_tolerance_);
  archive.value("audit.solves", solves_);
  archive.value("audit.iterations", iterations_);
  archive.value("audit.newton_iterations", newton_iterations_);
  archive.value("audit.iterations_max", iterations_max_);
  archive.value("audit.residual_max", residual_max_);
  archive.value("audit.work_error", work_error_);
  archive.value("audit.charge_error", charge_error_);
}

void Audit::fill(Report& report) const {
  report.iterations_mean = solves_ > 0 ? double(iterations_) / double(solves_) : 0;
  report.newton_iterations_mean = solves_ > 0 ? double(newton_iterations_) / double(solves_) : 0;
  report.iterations_max = iterations_max_;
  report.residual_max = residual_max_;
  report.wrong_ranks = wrong_ranks_;
  report.checks.push_back({"work identity", work_error_, 0, work_tolerance});
  report.checks.push_back({"residual", residual_max_, 0, std::max(solver_tolerance_, earlier_tolerance_)});
  report.checks.push_back({"particle count", count_error_, 0, 0});
  if (charge_error_ >= 0) report.checks.push_back({"charge balance", charge_error_, 0, charge_tolerance});
}

}  // namespace tuisku
