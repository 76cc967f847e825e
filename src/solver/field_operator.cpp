#include "src/solver/field_operator.hpp"

namespace tuisku {

FieldOperator::FieldOperator(const Domain& domain, const ConductorSet& set, const SharedCapacitance& matrix,
                             const Medium& medium)
    : domain(domain), on_nodes(domain, medium), background(domain), size_(domain.nodes()), any_fixed_(set.any_fixed()) {
  if (!matrix) return;
  size_ += conductors.emplace(domain, set, matrix).surface().size();
  if (set.circuits > 0) impedances.emplace(set, *conductors);
}

void FieldOperator::apply(const Vector& x, const Vector& y, const Vector* interpolated) const {
  if (!conductors) return on_nodes.apply(x, y);
  on_nodes.apply_unsummed(x, y);
  add_conductors(x, y, interpolated);
}

void FieldOperator::apply(const Vector& x, double scale, const Array<float>& rounded, const Vector& y,
                          const Vector& interpolated) const {
  if (!conductors) return on_nodes.apply(scale, rounded, y);
  on_nodes.apply_unsummed(scale, rounded, y);
  add_conductors(x, y, &interpolated);
}

void FieldOperator::apply_to_charges(const Vector& x, const Vector& y) const {
  const Vector zero = at_points(y);
  add_conductors(x, y, &zero);
}

// The second row is scaled by a cell's volume, which for cubes is ε0 h, so that both rows are charges.
void FieldOperator::add_conductors(const Vector& x, const Vector& y, const Vector* interpolated) const {
  const Surface& surface = conductors->surface();
  surface.add_deposited(-1, at_points(x), y);
  if (surface.touches_fixed_wall()) on_nodes.clear_walls(y);
  domain.sum(y, [&] {
    if (interpolated != nullptr) {
      copy(*interpolated, at_points(y));
      multiply(1, surface.z(), at_points(x), 1, at_points(y));
    } else {
      conductors->potential_at_points(at_nodes(x), at_points(x), at_points(y));
    }
    conductors->remove_floating_means(at_points(y));
    if (impedances) impedances->form_rows(at_points(x), at_points(y));
    scale(domain.mesh().cell_volume(), at_points(y), at_points(y));
  });
}

void FieldOperator::count(const SolveOutline& solve, CostCounter& cost) {
  for (int sums = int(solve.has_floating) + 2 * int(solve.has_circuits); sums > 0; --sums) {
    cost.on_points(3);
    cost.sum_on_device();
  }
  if (solve.has_conductors) {
    cost.scatter_from_points();
    cost.on_points(4);
  }
  cost.on_nodes(solve.has_other_ranks ? 2 : 1);  // the block's rim goes first
  cost.sum_halo(sizeof(double));
}

}  // namespace tuisku
