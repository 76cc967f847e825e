#include "src/solver/field_solver.hpp"

#include "src/solver/augmented.hpp"

namespace tuisku {
namespace {

std::optional<Conductors> conductors_of(const Domain& domain, const ConductorSet& set,
                                        const SharedCapacitance& matrix) {
  return matrix ? std::make_optional<Conductors>(domain, set, matrix) : std::nullopt;
}

}  // namespace

FieldSolver::FieldSolver(const Domain& domain, const ByWall& wall_potentials, const ConductorSet& set, bool symmetric,
                         const SharedCapacitance& matrix, const WallFlags& driven)
    : domain_(domain),
      on_nodes_(domain),
      multigrid_(domain),
      conductors_(conductors_of(domain, set, matrix)),
      size_(domain.nodes() + (conductors_ ? conductors_->surface().size() : 0)),
      krylov_(domain.comm(), size_, method_for(symmetric, conductors_.has_value())),
      walls_(domain, wall_potentials, driven),
      floating_(set.floating_groups()),
      any_fixed_(set.any_fixed()),
      net_charges_("tuisku::solver::net_charges", 2),
      b_(zeros<double>("tuisku::solver::b", size_)),
      known_(zeros<double>("tuisku::solver::known", size_)),
      work_(zeros<double>("tuisku::solver::work", size_)) {
  const Block& block = domain.block();
  if (conductors_) {
    diagonal_ = domain.field("tuisku::solver::diagonal");
    product_ = domain.field("tuisku::solver::product");
    mismatch_ = zeros<double>("tuisku::solver::mismatch", conductors_->surface().size());
    susceptibility_ = zeros<double>("tuisku::solver::susceptibility", mismatch_.size());
    terminals_.emplace(set, conductors_->surface());
    if (set.circuits > 0) impedances_.emplace(set, *conductors_);
  }
  if (!block.mesh.grounded()) {
    volume_share_ = domain.node_volumes("tuisku::solver::volume_share");
    scale(1 / (block.mesh.cell_volume() * double(product(block.mesh.cells))), volume_share_, volume_share_);
  }
  multigrid_.set_plasma(0, on_nodes_.own_cells());
}

int FieldSolver::vectors(const Mesh& mesh, bool has_conductors) {
  constexpr int always = 3, for_conductors = 2;
  return always + NodeOperator::vectors + for_conductors * int(has_conductors) + int(!mesh.grounded());
}

Field FieldSolver::make_field(const std::string& label) const {
  const Vector unknowns = zeros<double>(label, size_);
  const std::size_t conductors = terminals_ ? terminals_->size() : 0;
  return {unknowns, at_nodes(unknowns), {label, conductors}, {label, wall_count + conductors}};
}

template <class... Operand>
void FieldSolver::apply_with(const Vector& x, const Vector& y, bool interpolated, const Operand&... operand) const {
  if (!conductors_) return on_nodes_.apply(operand..., y);
  on_nodes_.apply_unsummed(operand..., y);
  complete_product(x, y, interpolated);
}

// The second row is scaled by a cell's volume, which for cubes is ε0 h, so that both rows are charges.
void FieldSolver::complete_product(const Vector& x, const Vector& y, bool interpolated) const {
  const Surface& surface = conductors_->surface();
  surface.add_deposited(-1, at_points(x), y);
  if (surface.touches_fixed_wall()) on_nodes_.clear_walls(y);
  domain_.sum(y, [&] {
    if (interpolated) {
      copy(at_points(work_), at_points(y));
      multiply(1, surface.z(), at_points(x), 1, at_points(y));
    } else {
      conductors_->potential_at_points(at_nodes(x), at_points(x), at_points(y));
    }
    conductors_->remove_floating_means(at_points(y));
    if (impedances_) impedances_->form_rows(at_points(x), at_points(y));
    scale(domain_.mesh().cell_volume(), at_points(y), at_points(y));
  });
}

void FieldSolver::apply(const Vector& x, const Vector& y) const { apply_with(x, y, false, x); }

// At the nodes z is the cycle's solution, but for its scale and a constant that A does not see.
void FieldSolver::find_direction(const Vector& r, double magnitude, const Vector& z, const Vector& y,
                                 bool roughly) const {
  precondition(r, magnitude, z);
  if (roughly && on_nodes_.response() != nullptr) return apply_with(z, y, true, magnitude, multigrid_.solution());
  apply_with(z, y, true, z);
}

void FieldSolver::precondition(const Vector& r, double magnitude, const Vector& z) const {
  const Vector charge = at_nodes(conductor_is_ground() ? work_ : r);
  if (conductor_is_ground()) {
    copy(at_nodes(r), charge);
    neutralize(charge, 0);
  }
  multigrid_.cycle_in_place(charge, magnitude);
  multigrid_.fill_solution();
  if (conductors_ && conductors_->screened() && on_nodes_.response() != nullptr) {
    // Half of the usual weight. Along a magnetic field, and in cells with few particles, the eigenvalues of A over its
    // diagonal reach 4.5, and a sweep that amplifies those modes stalls GMRES.
    constexpr double damping = 0.4;
    // Dense plasma makes M rough from node to node, which a permittivity per cell cannot follow and a sweep can.
    on_nodes_.apply(magnitude, multigrid_.solution(), product_);
    relax(damping / magnitude, diagonal_, on_nodes_.screening(), charge, product_, multigrid_.solution());
    multigrid_.fill_solution();
  }
  convert(magnitude, multigrid_.solution(), at_nodes(z));
  if (!conductors_) return;

  const Vector interpolated = at_points(work_);
  set_zero(interpolated);
  conductors_->surface().add_interpolated(1, at_nodes(z), interpolated);
  copy(interpolated, mismatch_);
  axpby(1 / domain_.mesh().cell_volume(), at_points(r), -1, mismatch_);
  if (!conductor_is_ground()) return conductors_->precondition(mismatch_, at_points(z));
  const Vector rise = conductors_->precondition(mismatch_, slice(net_charges_.on_device(), 0, 1), at_points(z));
  add_constant(-1, rise, at_nodes(z));
  add_constant(-1, rise, interpolated);
}

// What the sum misses stays in the residual, and CG diverges as it comes near that.
void FieldSolver::neutralize(const Vector& charge, int place) const {
  const Vector net = slice(net_charges_.on_device(), place, 1);
  sum(charge, net_charges_.outlet(place));
  domain_.comm().sum_each(net);
  multiply_dense(-1, volume_share_, net, 1, charge);
}

void FieldSolver::set_plasma(const FieldEquation& equation) {
  const Response* response = equation.response;
  const bool new_response = equation.has_new_response && (response != nullptr || on_nodes_.response() != nullptr),
             new_screening = equation.screening || on_nodes_.is_screened();
  if (new_response) {
    const double weight = response != nullptr ? equation.weight : 0;
    on_nodes_.set_plasma(response, weight);
    multigrid_.set_plasma(weight, response != nullptr ? response->strength : on_nodes_.own_cells());
    stale_.diagonal = true;
  }
  on_nodes_.set_screening(equation.screening);
  stale_.screening = stale_.screening || new_screening;
  if (conductors_ && (new_response || new_screening)) screen_conductors(new_response);
}

void FieldSolver::screen_conductors(bool has_new_response) {
  const auto add_interpolated = [&](double weight, const Vector& at_point) {
    domain_.fill(product_);
    conductors_->surface().add_interpolated(weight / domain_.mesh().cell_volume(), product_, at_point);
  };
  if (has_new_response) set_zero(susceptibility_);
  if (const Response* response = on_nodes_.response(); has_new_response && response != nullptr) {
    cells_to_nodes(domain_.block(), response->strength, product_);
    domain_.sum(product_);
    add_interpolated(on_nodes_.weight(), susceptibility_);
  }
  copy(susceptibility_, mismatch_);
  // To a wave of the surface's charge, D is the susceptibility 1/(kλ_D)². The k of one radian a cell serves best.
  if (on_nodes_.is_screened()) {
    copy(on_nodes_.screening(), product_);
    add_interpolated(1, mismatch_);
  }
  conductors_->set_plasma(mismatch_);
  stale_.steps = true;
}

void FieldSolver::prepare() const {
  if (std::exchange(stale_.screening, false)) {
    const Vector diagonal = at_nodes(work_);
    on_nodes_.is_screened() ? copy(on_nodes_.screening(), diagonal) : set_zero(diagonal);
    on_nodes_.clear_walls(diagonal);
    multigrid_.set_diagonal(diagonal, false);
  }
  if (!conductors_) return;
  if (std::exchange(stale_.steps, false)) conductors_->choose_steps();
  if (conductors_->screened() && on_nodes_.response() != nullptr && std::exchange(stale_.diagonal, false))
    on_nodes_.diagonal(diagonal_);
}

void FieldSolver::form_right_hand_side(const Vector& charge, const Electrodes& electrodes) {
  const auto first_circuit = electrodes.charges.begin() + floating_;
  copy(charge, at_nodes(b_));
  if (prescribes(electrodes)) set_zero(known_);
  if (electrodes.walls_biased) walls_.add(electrodes.drives, at_nodes(known_));
  if (conductors_) {
    electrodes.coatings ? copy(*electrodes.coatings, at_points(b_)) : set_zero(at_points(b_));
    terminals_->add_potentials(electrodes.potentials, at_points(b_));
    conductors_->remove_floating_means(at_points(b_));
    if (impedances_) {
      impedances_->set_elastances(electrodes.elastances);
      impedances_->form_right_hand_sides({first_circuit, electrodes.charges.end()}, at_points(b_));
    }
    scale(domain_.mesh().cell_volume(), at_points(b_), at_points(b_));
    conductors_->set_floating_charges({electrodes.charges.begin(), first_circuit}, at_points(known_));
  }
  if (prescribes(electrodes)) {
    set_zero(work_);
    if (walls_.any() && electrodes.walls_biased)
      apply(known_, work_);
    else
      complete_product(known_, work_, true);  // it is zero at the nodes
    axpby(-1, work_, 1, b_);
  }
  on_nodes_.clear_walls(b_);
  // Twice: the net charge can dwarf the rest, and what rounding leaves of it no iteration could remove.
  for (int place = 0; place < 2 && ungrounded(); ++place) neutralize(at_nodes(b_), place);
}

Convergence FieldSolver::solve(const FieldEquation& equation, Field& field, const Krylov::Target& target) {
  const Batch batch;
  set_plasma(equation);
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
  form_right_hand_side(charge, electrodes);

  const Vector& x = field.unknowns;
  on_nodes_.clear_walls(x);
  if (conductors_) conductors_->set_floating_charges({}, at_points(x));
  krylov_.begin(*this, b_, x);
  if (ungrounded()) {
    // The norm of the rounding errors that the uniform background leaves in b_.
    const double net = std::abs(domain_.comm().totals(net_charges_)[0]);
    target.noise += std::numeric_limits<double>::epsilon() * net / std::sqrt(double(product(domain_.mesh().cells)));
  }
  const Response* response = on_nodes_.response();
  const bool symmetric = !conductors_ && (response == nullptr || response->symmetric);
  AugmentedPreconditioner fallback(domain_, on_nodes_, multigrid_, conductors_ ? &*conductors_ : nullptr);
  const Convergence convergence =
      krylov_.solve(symmetric ? Krylov::Method::cg : Krylov::Method::gmres, *this, b_, x, target,
                    response != nullptr || on_nodes_.is_screened() ? &fallback : nullptr);
  if (prescribes(electrodes)) axpby(1, known_, 1, x);
  // Rounding differs between a node and its copies, and the work identity needs them equal.
  domain_.fill(field.potential);
  if (ungrounded()) {
    const Vector mean = slice(net_charges_.on_device(), 0, 1);
    dot(volume_share_, field.potential, net_charges_.outlet());
    domain_.comm().sum_each(mean);
    add_constant(-1, mean, field.potential);
  }
  if (conductors_) queue_conductors(electrodes, field);
  if (walls_.any_driven() && electrodes.walls_biased) queue_walls(charge, field);
  return convergence;
}

void FieldSolver::queue_conductors(const Electrodes& electrodes, const Field& field) const {
  const Vector sigma = at_points(field.unknowns), under_coatings = at_points(work_);
  terminals_->own_charges(sigma, field.queued_charges.outlet(wall_count));
  if (terminals_->has_groups()) {
    conductors_->potential_at_points(field.potential, sigma, under_coatings);
    if (electrodes.coatings) axpby(-1, *electrodes.coatings, 1, under_coatings);
  }
  terminals_->find_potentials(under_coatings, field.queued_potentials.outlet());
}

void FieldSolver::queue_walls(const Vector& charge, const Field& field) const {
  set_zero(work_);
  on_nodes_.apply_with_walls(field.unknowns, work_);
  if (conductors_) conductors_->surface().add_deposited(-1, at_points(field.unknowns), work_);
  domain_.sum(work_);
  axpby(-1, charge, 1, at_nodes(work_));
  walls_.own_totals(at_nodes(work_), field.queued_charges);
}

void FieldSolver::read(Field& field) const {
  if (!conductors_ && !walls_.any_driven()) return;
  const std::vector<double> charges = domain_.comm().totals(field.queued_charges);
  std::copy_n(charges.begin(), wall_count, field.wall_charges.begin());
  field.conductor_charges.assign(charges.begin() + wall_count, charges.end());
  field.conductor_potentials = field.queued_potentials.read();
}

double FieldSolver::energy(const Vector& potential) const {
  apply_operator(domain_.block(), domain_.block().touched, on_nodes_.own_cells(), nullptr, 0, potential, work_);
  return domain_.comm().sum(dot(potential, at_nodes(work_))) / 2;
}

}  // namespace tuisku
