#include "src/solver/field_solver.hpp"

#include "src/solver/augmented.hpp"

namespace tuisku {
namespace {

struct System : LinearSystem {
  const FieldOperator& a;
  Preconditioner& preconditioner;

  System(const FieldOperator& a, Preconditioner& preconditioner) : a(a), preconditioner(preconditioner) {}
  void apply(const Vector& x, const Vector& y) const override { a.apply(x, y); }
  void prepare() const override { preconditioner.prepare(); }
  void precondition(const Vector& r, double magnitude, const Vector& z) const override {
    preconditioner.apply(r, magnitude, z);
  }

  void find_direction(const Vector& r, double magnitude, const Vector& z, const Vector& y,
                      bool roughly) const override {
    preconditioner.apply(r, magnitude, z);
    if (roughly && a.on_nodes.response() != nullptr)
      a.apply(z, magnitude, preconditioner.rounded(), y, preconditioner.interpolated());
    else
      a.apply(z, y, &preconditioner.interpolated());
  }
};

}  // namespace

FieldSolver::FieldSolver(const Domain& domain, const ByWall& wall_potentials, const ConductorSet& set, bool symmetric,
                         const SharedCapacitance& matrix, const WallFlags& driven, const Medium& medium)
    : a_(domain, set, matrix, medium),
      b_(zeros<double>("tuisku::solver::b", a_.size())),
      scratch_(zeros<double>("tuisku::solver::scratch", a_.size())),
      constraints_(a_, set, wall_potentials, driven, scratch_),
      preconditioner_(a_, a_.at_nodes(scratch_), medium.has_dielectrics),
      krylov_(domain.comm(), a_.size(), method_for(symmetric, a_.conductors.has_value())) {}

int FieldSolver::vectors(const Mesh& mesh, const ByWall& wall_potentials, const WallFlags& driven,
                         bool has_conductors) {
  return 2 + FieldOperator::vectors(mesh) + Constraints::vectors(wall_potentials, driven) +
         Preconditioner::vectors(has_conductors);
}

void FieldSolver::count_iteration(const SolveOutline& solve, CostCounter& cost) {
  Preconditioner::count(solve, cost);
  FieldOperator::count(solve, cost);
  cost.on_nodes(1);  // the Krylov method's products
  cost.sum_on_host();
  cost.on_nodes(1);  // and its update
}

Field FieldSolver::make_field(const std::string& label) const {
  const Vector unknowns = zeros<double>(label, a_.size());
  const std::size_t conductors = constraints_.conductors();
  return {unknowns, a_.at_nodes(unknowns), {label, conductors}, {label, wall_count + conductors}};
}

Convergence FieldSolver::solve(const FieldEquation& equation, Field& field, const Krylov::Target& target) {
  const Batch batch;
  NodeOperator& on_nodes = a_.on_nodes;
  const Response* response = equation.response;
  const bool new_response = equation.has_new_response && (response != nullptr || on_nodes.response() != nullptr),
             new_screening = equation.screening || on_nodes.is_screened();
  if (new_response) on_nodes.set_plasma(response, response != nullptr ? equation.weight : 0);
  on_nodes.set_screening(equation.screening);
  preconditioner_.update(new_response, new_screening);
  return solve_with_operator(equation.charge, equation.electrodes, field, target);
}

std::vector<double> FieldSolver::elastances(const ConductorSet& set, const Electrodes& electrodes, Field& scratch,
                                            double tolerance, int max_iterations) {
  std::vector<double> potentials(set.all_groups(), 1);
  Electrodes charged = electrodes.grounded();
  charged.charges = potentials;
  set_zero(scratch.unknowns);
  solve_with_operator(scratch.potential, charged, scratch, {tolerance, max_iterations});
  read(scratch);
  for (std::size_t c = 0; c < set.groups.size(); ++c)
    if (set.groups[c] != ConductorSet::fixed) potentials[set.groups[c]] = std::abs(scratch.conductor_potentials[c]);
  return potentials;
}

Convergence FieldSolver::solve_with_operator(const Vector& charge, const Electrodes& electrodes, Field& field,
                                             Krylov::Target target) {
  const System system(a_, preconditioner_);
  constraints_.take_out(charge, electrodes, b_, field.unknowns);
  krylov_.begin(system, b_, field.unknowns);
  target.noise += constraints_.rounding_in_b();

  const Response* response = a_.on_nodes.response();
  const Krylov::Method method = method_for(response == nullptr || response->symmetric, a_.conductors.has_value());
  AugmentedPreconditioner fallback(a_.domain, a_.on_nodes, preconditioner_.multigrid(),
                                   a_.conductors ? &*a_.conductors : nullptr);
  const Convergence convergence = krylov_.solve(method, system, b_, field.unknowns, target,
                                                response != nullptr || a_.on_nodes.is_screened() ? &fallback : nullptr);
  constraints_.put_back(charge, electrodes, field);
  return convergence;
}

double FieldSolver::energy(const Vector& potential) const {
  const Block& block = a_.domain.block();
  apply_operator(block, block.touched, a_.on_nodes.permittivity(), nullptr, 0, potential, scratch_);
  return a_.domain.comm().sum(dot(potential, a_.at_nodes(scratch_))) / 2;
}

}  // namespace tuisku
