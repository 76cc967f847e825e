#include "src/solver/preconditioner.hpp"

namespace tuisku {

Preconditioner::Preconditioner(FieldOperator& a, Vector scratch, bool has_dielectrics)
    : a_(a), multigrid_(a.domain), scratch_(std::move(scratch)) {
  if (has_dielectrics) {
    const Domain& domain = a.domain;
    const double volume = domain.mesh().cell_volume();
    of_dielectrics_ =
        domain.field("tuisku::solver::strength", domain.block().cells, [=](const Int3&) { return -volume; });
    axpby(volume, a.on_nodes.permittivity(), 1, *of_dielectrics_);
    of_both_ = domain.field("tuisku::solver::strength");
  }
  take_response();
  stale_.screening = a.on_nodes.has_diagonal();
  if (!a.conductors) return;
  diagonal_ = a.domain.field("tuisku::solver::diagonal");
  product_ = a.domain.field("tuisku::solver::product");
  const std::size_t points = a.conductors->surface().size();
  interpolated_ = zeros<double>("tuisku::solver::interpolated", points);
  mismatch_ = zeros<double>("tuisku::solver::mismatch", points);
  susceptibility_ = zeros<double>("tuisku::solver::susceptibility", points);
  if (has_dielectrics) screen_conductors(true);
}

void Preconditioner::take_response() {
  const Response* response = a_.on_nodes.response();
  strength_ = {a_.on_nodes.weight(), response != nullptr ? response->strength : a_.on_nodes.permittivity()};
  if (of_dielectrics_ && of_both_) {
    copy(*of_dielectrics_, *of_both_);
    axpby(strength_.weight, strength_.in_cells, 1, *of_both_);
    strength_ = {1, *of_both_};
  }
  multigrid_.set_plasma(strength_.weight, strength_.in_cells);
}

void Preconditioner::apply(const Vector& r, double magnitude, const Vector& z) const {
  const Vector charge = a_.conductor_is_ground() ? scratch_ : a_.at_nodes(r);
  if (a_.conductor_is_ground()) {
    copy(a_.at_nodes(r), charge);
    a_.background.neutralize(charge);
  }
  multigrid_.cycle_in_place(charge, magnitude);
  if (sweeps()) {
    // Half of the usual weight. Along a magnetic field, and in cells with few particles, the eigenvalues of A over its
    // diagonal reach 4.5, and a sweep that amplifies those modes stalls GMRES.
    constexpr double damping = 0.4;
    // Dense plasma makes M rough from node to node, which a permittivity per cell cannot follow and a sweep can.
    a_.on_nodes.apply(magnitude, multigrid_.solution(), product_);
    relax(damping / magnitude, diagonal_, a_.on_nodes.screening(), charge, product_, multigrid_.solution());
    multigrid_.fill_solution();
  }
  convert(magnitude, multigrid_.solution(), a_.at_nodes(z));
  if (!a_.conductors) return;

  set_zero(interpolated_);
  a_.conductors->surface().add_interpolated(1, a_.at_nodes(z), interpolated_);
  copy(interpolated_, mismatch_);
  axpby(1 / a_.domain.mesh().cell_volume(), a_.at_points(r), -1, mismatch_);
  if (!a_.conductor_is_ground()) return a_.conductors->precondition(mismatch_, a_.at_points(z));
  const Vector rise = a_.conductors->precondition(mismatch_, a_.background.net_on_device(), a_.at_points(z));
  add_constant(-1, rise, a_.at_nodes(z));
  add_constant(-1, rise, interpolated_);
}

void Preconditioner::count(const SolveOutline& solve, CostCounter& cost) {
  cost.multigrid_cycle();
  cost.fill_halo(sizeof(float));
  cost.on_nodes(1);  // to double precision
  if (!solve.has_conductors) return;
  if (solve.conductor_is_ground) cost.on_nodes(5);
  const int steps = Capacitance::steps_for(solve.susceptibility);
  if (steps >= Capacitance::screened_steps) {
    cost.on_nodes(solve.has_other_ranks ? 3 : 2);
    cost.sum_halo(sizeof(double));
    cost.fill_halo(sizeof(float));
  }
  cost.gather_to_points();
  cost.on_points(6);
  for (int step = 0; step < std::max(steps, 1); ++step) {
    cost.symv();
    cost.on_points(5);
    if (steps > 0) cost.sum_on_device();
  }
  if (solve.is_array) cost.couple_copies();
  for (int sums = solve.conductor_is_ground ? 2 : int(solve.has_floating); sums > 0; --sums) {
    cost.on_points(3);
    cost.sum_on_device();
  }
}

void Preconditioner::update(bool has_new_response, bool has_new_screening) {
  if (has_new_response) {
    take_response();
    stale_.diagonal = true;
  }
  stale_.screening = stale_.screening || has_new_screening;
  if (a_.conductors && (has_new_response || has_new_screening)) screen_conductors(has_new_response);
}

void Preconditioner::screen_conductors(bool has_new_response) {
  const auto add_interpolated = [&](double weight, const Vector& at_point) {
    a_.domain.fill(product_);
    a_.conductors->surface().add_interpolated(weight / a_.domain.mesh().cell_volume(), product_, at_point);
  };
  if (has_new_response) set_zero(susceptibility_);
  if (has_new_response && strength_.weight > 0) {
    cells_to_nodes(a_.domain.block(), strength_.in_cells, product_);
    a_.domain.sum(product_);
    add_interpolated(strength_.weight, susceptibility_);
  }
  copy(susceptibility_, mismatch_);
  // To a wave of the surface's charge, D is the susceptibility 1/(kλ_D)². The k of one radian a cell serves best.
  if (a_.on_nodes.is_screened()) {
    copy(a_.on_nodes.screening(), product_);
    add_interpolated(1, mismatch_);
  }
  a_.conductors->capacitance().set_plasma(mismatch_);
  stale_.steps = true;
}

void Preconditioner::prepare() {
  if (std::exchange(stale_.screening, false)) {
    a_.on_nodes.has_diagonal() ? copy(a_.on_nodes.screening(), scratch_) : set_zero(scratch_);
    a_.on_nodes.clear_walls(scratch_);
    multigrid_.set_diagonal(scratch_, false);
  }
  if (a_.conductors && std::exchange(stale_.steps, false)) a_.conductors->capacitance().choose_steps();
  if (sweeps() && std::exchange(stale_.diagonal, false)) a_.on_nodes.diagonal(diagonal_);
}

}  // namespace tuisku
