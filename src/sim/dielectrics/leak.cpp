#include "src/sim/dielectrics/leak.hpp"

namespace tuisku {

Vector flux_of_uniform_field(const Domain& domain, const Real3& field, const std::vector<double>& in_cells) {
  const Block& block = domain.block();
  const Real3 through_corner = (block.mesh.cell_volume() / 4) * (field * block.mesh.inverse_h());
  std::vector<double> values(domain.nodes());
  for_each_index(block.cells, [&](const Int3& cell) {
    for (int n = 0; n < 8; ++n)
      values[block.layout(cell) + block.layout.offset(corner_offset(n))] +=
          in_cells[block.layout(cell)] * dot(through_corner, 2 * to_real(corner_offset(n)) - Real3{1, 1, 1});
  });
  Vector flux = to_device("tuisku::dielectrics::of_uniform_field", values);
  domain.sum(flux);
  return flux;
}

Leak::Leak(const SchemeParts& parts, const Media::InCells& cells, const SharedCapacitance& matrix)
    : domain_(parts.domain), solver_(parts.solver) {
  conductivity_ = to_device("tuisku::dielectrics::conductivity", cells.conductivity);
  if (parts.problem.electric_field != Real3{})
    of_uniform_field_ = flux_of_uniform_field(domain_, parts.problem.electric_field, cells.conductivity);
  if (!matrix) return;

  const Surface& surface = solver_.conductors().surface();
  const auto at_points = [&](const std::vector<double>& in_cells) {
    const Vector at_nodes = domain_.field("tuisku::dielectrics::rates"),
                 found = zeros<double>("tuisku::dielectrics::rates", surface.size());
    cells_to_nodes(domain_.block(), to_device("tuisku::dielectrics::rates", in_cells), at_nodes);
    domain_.sum(at_nodes);
    domain_.fill(at_nodes);
    surface.add_interpolated(1, at_nodes, found);
    return to_host(found);
  };
  std::vector<double> rates = at_points(cells.leak_rate);
  std::vector<double> conducts = cells.leak_rate;
  for (double& value : conducts) value = double(value > 0);
  const std::vector<double> shares = at_points(conducts);
  std::vector<SparseEntry> entries;
  for (int n = 0; n < int(rates.size()); ++n) {
    rates[n] = shares[n] > 1e-9 ? rates[n] / shares[n] : 0;
    entries.push_back({matrix->points()[n].conductor, n, 1});
  }
  const int conductors = int(parts.bodies.set.names.size());
  rates_at_points_ = to_device("tuisku::dielectrics::rates", rates);
  from_points_ = zeros<double>("tuisku::dielectrics::from_points", rates.size());
  by_conductor_ = make_sparse(conductors, entries);
  totals_.emplace("tuisku::dielectrics::leaked", conductors);
}

std::vector<double> Leak::flow(const Field& field, const Vector& change) const {
  set_zero(change);
  apply_operator(domain_.block(), domain_.block().touched, conductivity_, nullptr, 0, field.potential, change);
  scale(-1, change, change);
  if (totals_) {
    multiply(1, rates_at_points_, solver_.at_points(field.unknowns), 0, from_points_);
    solver_.conductors().surface().add_deposited(1, from_points_, change);
    sum_rows(by_conductor_, from_points_, totals_->outlet());
  }
  domain_.sum(change);
  if (of_uniform_field_) axpby(1, *of_uniform_field_, 1, change);
  return totals_ ? domain_.comm().totals(*totals_) : std::vector<double>();
}

}  // namespace tuisku
