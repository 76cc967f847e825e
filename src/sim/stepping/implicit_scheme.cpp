#include "src/sim/stepping/implicit_scheme.hpp"

#include "src/sim/particles/profiles.hpp"

namespace tuisku {

ImplicitScheme::ImplicitScheme(const SchemeParts& parts)
    : Scheme(parts), charge_(domain.field("tuisku::simulation::charge")) {
  if (problem.is_open()) booked_ = domain.field("tuisku::simulation::booked");
  if (corrects(problem)) gauss_.emplace(domain, problem, solver);
}

int ImplicitScheme::vectors(const Problem& problem) {
  return shared_vectors + 1 + int(problem.is_open()) + (corrects(problem) ? GaussCorrection::vectors : 0);
}

void ImplicitScheme::start() {
  problem.numerics.has_smooth_start ? start_from_deck() : start_from_particles();
  plasma.deposit(problem.deposit);
}

void ImplicitScheme::start_from_deck() {
  const Vector density = domain.field("tuisku::simulation::density", domain.block().owned, [&](const Int3& node) {
    double sum = problem.background_at(node);
    for (const SpeciesSetup& species : problem.species)
      if (species.fill)
        sum += species.particle.charge * smooth_count(species.population, problem.mesh, node) /
               problem.mesh.cell_volume() * profile_at_node(species, problem.mesh, node);
    return sum;
  });
  multiply(1, density, plasma.open_volumes(), 0, charge_);
}

void ImplicitScheme::start_from_particles() {
  plasma.deposit(charge_deposit);
  // Species that start at the same places are to make no field. Half a step back along their velocities, they would.
  const auto shares_places = [](const SpeciesSetup& species) { return species.shares_places; };
  if (std::any_of(problem.species.begin(), problem.species.end(), shares_places)) set_zero(plasma.sources().current);
  charge_of_particles(domain, plasma.sources(), background_, charge_);
  if (booked_) {
    // A flow has crossed the walls before the run as it does after.
    const Mesh& mesh = problem.mesh;
    const Vector on_wall = domain.field("tuisku::simulation::on_wall", domain.block().owned, [&](const Int3& node) {
      return mesh.node_volume(node) < mesh.cell_volume() ? 1 : 0;
    });
    copy(plasma.sources().current, scratch_);
    domain.sum(scratch_);
    multiply(-1, on_wall, scratch_, 0, *booked_);
  }
}

void ImplicitScheme::persist(Archive& archive) {
  archive.nodes("charge", charge_);
  if (booked_) archive.nodes("booked", *booked_);
  if (gauss_) gauss_->persist(archive);
  Scheme::persist(archive);
}

void ImplicitScheme::prepare(std::int64_t step, const Electrodes& electrodes) {
  if (!gauss_) return;
  if (gauss_->due(step))
    audit.check_solve("the Gauss correction", gauss_->apply(plasma, solver, electrodes, background_, charge_),
                      gauss_->tolerance());
  gauss_->go_on_resetting(charge_);
}

Convergence ImplicitScheme::solve(const Electrodes& electrodes) {
  scale(0.5, plasma.sources().current, scratch_);
  domain.sum(scratch_);
  axpby(1, charge_, 1, scratch_);
  const Response* response = problem.species.empty() ? nullptr : &plasma.sources().response;
  return solve_field({scratch_, electrodes, response, implicit_weight}, half_step_, problem.solver.tolerance);
}

void ImplicitScheme::update_charge() {
  const Sources& sources = plasma.sources();
  apply_response(domain.block(), sources.current, sources.response, -2 * implicit_weight, half_step_.potential,
                 scratch_);
  work_on(scratch_);
  axpby(1, scratch_, 1, charge_);
}

void ImplicitScheme::take_losses_and_entries() {
  if (!booked_) return;
  plasma.take_booked_charge(*booked_);
  axpby(1, *booked_, 1, charge_);
}

double ImplicitScheme::field_energy(std::int64_t step, std::int64_t step_before, const Electrodes& electrodes) {
  // Where no energy is conserved, that of half a step before will do, and saves Newton's iteration.
  if (problem.has_fluids && booked_ && step > 0) return energy_of(half_step_);
  // In a closed box φ at the half step is exactly the mean of φ at the whole steps around it.
  if (step == step_before + 1)
    axpby(2, half_step_.unknowns, -1, whole_step_.unknowns);
  else
    copy(half_step_.unknowns, whole_step_.unknowns);
  // An open box conserves no energy, so a few digits of it are enough. The first step's field is also written out.
  const bool rough = booked_ && step > 0;
  return solve_for_energy(electrodes, rough ? problem.solver.rough_tolerance() : problem.solver.tolerance);
}

// The last move ended half a step past this one, so half of what it booked is yet to come.
const Vector& ImplicitScheme::node_charge() {
  if (!booked_) return charge_;
  copy(charge_, scratch_);
  axpby(-0.5, *booked_, 1, scratch_);
  return scratch_;
}

}  // namespace tuisku
