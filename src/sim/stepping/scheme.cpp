#include "src/sim/stepping/scheme.hpp"

#include "src/sim/stepping/explicit_scheme.hpp"
#include "src/sim/stepping/implicit_scheme.hpp"

namespace tuisku {

Scheme::Scheme(const SchemeParts& parts)
    : SchemeParts(parts),
      half_step_(solver.make_field("tuisku::simulation::half_step")),
      whole_step_(solver.make_field("tuisku::simulation::whole_step")),
      background_(domain.field("tuisku::simulation::background")),
      scratch_(domain.field("tuisku::simulation::scratch")) {
  if (!problem.has_background && !problem.has_fluids) return;
  const Vector volumes = plasma.open_volumes();
  multiply(1,
           domain.field("tuisku::simulation::density", domain.block().owned,
                        [&](const Int3& node) { return problem.background_at(node); }),
           volumes, 0, background_);
  if (problem.has_fluids) fluids_.emplace(domain, problem, volumes);
}

void Scheme::persist(Archive& archive) {
  for (Field* field : {&half_step_, &whole_step_}) {
    const std::string name = field == &half_step_ ? "half_step" : "whole_step";
    std::vector<double> sigma = solver.surface_charges(*field);
    archive.lists(name + ".sigma", 1, bodies.own_points(domain.comm()), sigma);
    archive.nodes(name + ".phi", field->potential);
    archive.value(name + ".potentials", field->conductor_potentials);
    if (archive.reading()) {
      solver.set_surface_charges(sigma, *field);
      domain.fill(field->potential);
    }
    // Those are only the means over an array's copies.
    if (problem.lattice.copies() > 1) archive.own(name + ".sigma_at_home", solver.at_points(field->unknowns));
  }
}

void Scheme::work_on(const Vector& change) const {
  dot(half_step_.potential, change, work_.outlet(0));
  domain.sum(change);
  dot(half_step_.potential, change, work_.outlet(1));
  largest_magnitude(half_step_.potential, work_.outlet(2));
}

WorkBalance Scheme::read_step() {
  solver.read(half_step_);
  const std::vector<double> sums = work_.read();
  return {0, -sums[0], -sums[1], sums[2]};
}

Convergence Scheme::solve_field(const FieldEquation& equation, Field& field, double tolerance) {
  return fluids_ ? fluids_->solve(solver, equation, field, tolerance)
                 : solver.solve(equation, field, {tolerance, problem.solver.max_iterations});
}

double Scheme::energy_of(const Field& field) {
  if (fluids_) free_energy_ = fluids_->free_energy(field.potential);
  return solver.energy(field.potential);
}

double Scheme::solve_for_energy(const Electrodes& electrodes, double tolerance) {
  audit.check_solve("the solve for the field energy", solve_field({node_charge(), electrodes}, whole_step_, tolerance),
                    tolerance);
  solver.read(whole_step_);
  return energy_of(whole_step_);
}

std::unique_ptr<Scheme> make_scheme(const SchemeParts& parts) {
  if (!parts.problem.deposit.implicit) return std::make_unique<ExplicitScheme>(parts);
  return std::make_unique<ImplicitScheme>(parts);
}

int scheme_vectors(const Problem& problem) {
  return (!problem.deposit.implicit ? ExplicitScheme::vectors : ImplicitScheme::vectors(problem)) +
         (problem.has_fluids ? Fluids::vectors : 0);
}

}  // namespace tuisku
