#include "src/solver/constraints.hpp"

namespace tuisku {

Constraints::Constraints(FieldOperator& a, const ConductorSet& set, const ByWall& wall_potentials,
                         const WallFlags& driven, Vector scratch)
    : a_(a),
      walls_(a.domain, wall_potentials, driven),
      floating_(set.floating_groups()),
      prescribed_(zeros<double>("tuisku::solver::prescribed", a.size())),
      scratch_(std::move(scratch)) {
  if (a.conductors) terminals_.emplace(set, a.conductors->surface());
}

void Constraints::take_out(const Vector& charge, const Electrodes& electrodes, const Vector& b, const Vector& guess) {
  const auto first_circuit = electrodes.charges.begin() + floating_;
  copy(charge, a_.at_nodes(b));
  for (const Vector& held : electrodes.held_charges) axpby(1, held, 1, a_.at_nodes(b));
  if (prescribes(electrodes)) set_zero(prescribed_);
  if (electrodes.walls_biased) walls_.add(electrodes.drives, a_.at_nodes(prescribed_));
  if (a_.conductors) {
    set_zero(a_.at_points(b));
    for (const Vector& offset : electrodes.offsets) axpby(1, offset, 1, a_.at_points(b));
    terminals_->add_potentials(electrodes.potentials, a_.at_points(b));
    a_.conductors->remove_floating_means(a_.at_points(b));
    if (a_.impedances) {
      a_.impedances->set_elastances(electrodes.elastances);
      a_.impedances->form_right_hand_sides({first_circuit, electrodes.charges.end()}, a_.at_points(b));
    }
    scale(a_.domain.mesh().cell_volume(), a_.at_points(b), a_.at_points(b));
    a_.conductors->set_floating_charges({electrodes.charges.begin(), first_circuit}, a_.at_points(prescribed_));
  }
  if (prescribes(electrodes)) {
    set_zero(scratch_);
    if (walls_.any() && electrodes.walls_biased)
      a_.apply(prescribed_, scratch_);
    else
      a_.apply_to_charges(prescribed_, scratch_);
    axpby(-1, scratch_, 1, b);
  }
  a_.on_nodes.clear_walls(b);
  // Twice: the net charge can dwarf the rest, and what rounding leaves of it no iteration could remove.
  for (int place = 0; place < 2 && a_.is_ungrounded(); ++place) a_.background.neutralize(a_.at_nodes(b), place);

  a_.on_nodes.clear_walls(guess);
  if (a_.conductors) a_.conductors->set_floating_charges({}, a_.at_points(guess));
}

double Constraints::rounding_in_b() const {
  if (!a_.is_ungrounded()) return 0;
  return std::numeric_limits<double>::epsilon() * std::abs(a_.background.net_charge()) /
         std::sqrt(double(product(a_.domain.mesh().cells)));
}

void Constraints::put_back(const Vector& charge, const Electrodes& electrodes, const Field& field) const {
  if (prescribes(electrodes)) axpby(1, prescribed_, 1, field.unknowns);
  // Rounding differs between a node and its copies, and the work identity needs them equal.
  a_.domain.fill(field.potential);
  if (a_.is_ungrounded()) a_.background.remove_mean(field.potential);
  if (a_.conductors) queue_conductors(electrodes, field);
  if (walls_.any_driven() && electrodes.walls_biased) queue_walls(charge, electrodes, field);
}

void Constraints::queue_conductors(const Electrodes& electrodes, const Field& field) const {
  const Vector sigma = a_.at_points(field.unknowns), own_potentials = a_.at_points(scratch_);
  terminals_->own_charges(sigma, field.queued_charges.outlet(wall_count));
  if (terminals_->has_groups()) {
    a_.conductors->potential_at_points(field.potential, sigma, own_potentials);
    for (const Vector& offset : electrodes.offsets) axpby(-1, offset, 1, own_potentials);
  }
  terminals_->find_potentials(own_potentials, field.queued_potentials.outlet());
}

void Constraints::queue_walls(const Vector& charge, const Electrodes& electrodes, const Field& field) const {
  set_zero(scratch_);
  a_.on_nodes.apply_with_walls(field.unknowns, scratch_);
  if (a_.conductors) a_.conductors->surface().add_deposited(-1, a_.at_points(field.unknowns), scratch_);
  a_.domain.sum(scratch_);
  axpby(-1, charge, 1, a_.at_nodes(scratch_));
  for (const Vector& held : electrodes.held_charges) axpby(-1, held, 1, a_.at_nodes(scratch_));
  walls_.own_totals(a_.at_nodes(scratch_), field.queued_charges);
}

void Constraints::read(Field& field) const {
  if (!a_.conductors && !walls_.any_driven()) return;
  const std::vector<double> charges = a_.domain.comm().totals(field.queued_charges);
  std::copy_n(charges.begin(), wall_count, field.wall_charges.begin());
  field.conductor_charges.assign(charges.begin() + wall_count, charges.end());
  field.conductor_potentials = field.queued_potentials.read();
}

}  // namespace tuisku
