#include "src/sim/stepping/gauss.hpp"

#include "kernels/grid/reset.hpp"
#include "physics/tuned.hpp"

namespace tuisku {
namespace {

Vector fixed_wall_mask(const Domain& domain) {
  const Mesh& mesh = domain.mesh();
  return domain.field("tuisku::gauss::on_fixed_wall", domain.block().owned, [&](const Int3& node) {
    return int(mesh.on_fixed_wall(node) || mesh.on_any(FieldWall::far, node));
  });
}

}  // namespace

void charge_of_particles(const Domain& domain, const Sources& sources, const Vector& background, const Vector& charge) {
  copy(sources.charge, charge);
  axpby(-0.5, sources.current, 1, charge);
  domain.sum(charge);
  axpby(1, background, 1, charge);
}

GaussCorrection::GaussCorrection(const Domain& domain, const Problem& problem, const FieldSolver& solver)
    : domain_(domain),
      problem_(problem),
      psi_(solver.make_field("tuisku::gauss::psi")),
      mismatch_(domain.field("tuisku::gauss::mismatch")),
      scratch_(domain.field("tuisku::gauss::scratch")),
      on_fixed_wall_(fixed_wall_mask(domain)),
      reset_(domain.field("tuisku::gauss::reset")) {}

// In a steady field, J/2 is cMφ on average, which the solve takes off again. Were it left in the mismatch, a sheath
// would see the permittivity 1 + c ω_p².
void GaussCorrection::form_mismatch(const Plasma& plasma, const Vector& background, const Vector& charge) const {
  charge_of_particles(domain_, plasma.sources(), background, mismatch_);
  axpby(-1, charge, 1, mismatch_);
  const Vector& steady = plasma.sheaths().mean_potential();
  if (!plasma.sheaths().view().exists()) return;
  apply_response(domain_.block(), mismatch_, plasma.sources().response, implicit_weight, steady, scratch_);
  domain_.sum(scratch_);
  copy(scratch_, mismatch_);
}

double GaussCorrection::shift(Plasma& plasma, FieldSolver& solver, Convergence& convergence) {
  const Communicator& comm = domain_.comm();
  const Response& response = plasma.sources().response;
  const double densest = comm.max(largest_magnitude(response.strength)) / problem_.mesh.cell_volume();
  // A thinner plasma takes longer to follow its own field than that stays steady, so ρ is no guide to where it belongs.
  const double thinnest = tuned::gauss_damping / (tuned::steady_steps * tuned::steady_steps);
  const double strength = tuned::gauss_damping / std::max(densest, thinnest);
  {
    const PhaseClock::Scope solving(comm.clock(), Phase::sparse, "tuisku::gauss::solve");
    set_zero(psi_.unknowns);
    convergence =
        solver.solve({mismatch_, grounded_, &response, strength}, psi_, tolerance(), problem_.solver.max_iterations);
  }
  plasma.shift(psi_.potential, strength,
               problem_.numerics.gauss == GaussMethod::shift ? response_deposit : charge_deposit);
  return strength;
}

void GaussCorrection::reset_walls(const Vector& charge) const {
  multiply(1, on_fixed_wall_, mismatch_, 0, scratch_);
  axpby(tuned::gauss_wall_share, scratch_, 1, charge);
  axpby(-1, scratch_, 1, mismatch_);
}

void GaussCorrection::begin_reset(const Plasma& plasma, const FieldSolver& solver, double least) {
  cells_to_nodes(domain_.block(), plasma.sources().response.strength, scratch_);
  domain_.sum(scratch_);
  steps_of_reset_ = problem_.numerics.gauss_every;
  select_reset(scratch_, least, 1.0 / steps_of_reset_, mismatch_, reset_);
  if (grounded_.potentials.empty()) return;
  // The shift leaves −Rᵀσ of the mismatch on the conductors. It makes no field outside them, but would falsify their
  // charge.
  set_zero(scratch_);
  solver.conductors().surface().add_deposited(-1.0 / steps_of_reset_, solver.at_points(psi_.unknowns), scratch_);
  domain_.sum(scratch_);
  axpby(1, scratch_, 1, reset_);
}

Convergence GaussCorrection::apply(Plasma& plasma, FieldSolver& solver, const Electrodes& electrodes,
                                   const Vector& background, const Vector& charge) {
  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::particles, "tuisku::gauss");
  grounded_ = electrodes.grounded();
  if (problem_.deposit.magnetized) plasma.deposit(response_deposit);
  plasma.deposit(charge_deposit);
  form_mismatch(plasma, background, charge);

  Convergence convergence;
  const GaussMethod method = problem_.numerics.gauss;
  if (method == GaussMethod::shift) {
    shift(plasma, solver, convergence);
    if (problem_.mesh.grounded()) reset_walls(charge);
  } else if (method == GaussMethod::reset) {
    axpby(1, mismatch_, 1, charge);
  } else {
    const double strength = shift(plasma, solver, convergence);
    form_mismatch(plasma, background, charge);
    reset_walls(charge);
    // Where g ω_p² is under one, the shift has left most of the mismatch.
    begin_reset(plasma, solver, problem_.mesh.cell_volume() / strength);
  }
  // Without a magnetic field, the charge's deposit has left J and M as they were.
  if (method == GaussMethod::shift_and_reset || problem_.deposit.magnetized) plasma.deposit(problem_.deposit);
  return convergence;
}

void GaussCorrection::go_on_resetting(const Vector& charge) {
  if (steps_of_reset_ == 0) return;
  --steps_of_reset_;
  axpby(1, reset_, 1, charge);
}

void GaussCorrection::persist(Archive& archive) {
  archive.value("gauss.steps_of_reset", steps_of_reset_);
  if (steps_of_reset_ > 0) archive.nodes("gauss.reset", reset_);
}

}  // namespace tuisku
