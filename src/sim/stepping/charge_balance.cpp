#include "src/sim/stepping/charge_balance.hpp"

namespace tuisku {

void ChargeBalance::before_move(const Scheme& scheme) const {
  scheme.sum_charge(on_grid_.outlet(0));
  if (parts_.bodies.set.all_groups() > 0) largest_magnitude(scheme.step_field().unknowns, largest_.outlet());
}

void ChargeBalance::check_groups(const Scheme& scheme, const Charging& charging, const Supplies& supplies) const {
  const ConductorSet& set = parts_.bodies.set;
  if (set.all_groups() == 0) return;
  const Field& field = scheme.step_field();
  std::vector<double> missing = supplies.delivered();
  // In the program's units, a potential has the size of the charge that it would put on a point.
  double scale = double(set.shares.total * set.lattice.copies()) * parts_.domain.comm().max(largest_.read()[0]);
  for (std::size_t group = 0; group < missing.size(); ++group) {
    scale += std::abs(missing[group]);
    missing[group] += charging.charges()[group];
  }
  for (std::size_t c = 0; c < set.groups.size(); ++c)
    if (set.groups[c] != ConductorSet::fixed) missing[set.groups[c]] -= field.conductor_charges[c];
  for (const double charge : missing) parts_.audit.check_charge("a conductor and its circuit", charge, scale);
}

void ChargeBalance::check_plasma(const Census& census, const Charging& charging) const {
  const Problem& problem = parts_.problem;
  const Ledger& ledger = parts_.plasma.ledger();
  const std::vector<double> on_grid = parts_.domain.comm().totals(on_grid_);
  double missing = on_grid[1] - on_grid[0], scale = std::abs(on_grid[0]);
  for (int s = 0; s < int(problem.species.size()); ++s) {
    double gained = charging.on_coatings(s) - double(census.last(s, ledger.entered())), moved = double(census.count(s));
    if (ledger.has_reactions) gained -= double(census.last(s, ledger.made_in_gas()));
    for (int target = 0; target < ledger.targets; ++target) {
      const bool coated = target >= wall_count && !problem.coatings.empty() && problem.coatings[target - wall_count];
      gained += coated ? 0 : double(census.gained(s, target));
      moved += double(census.last(s, Ledger::absorbed_by(target)));
    }
    missing += problem.species[s].particle.charge * gained;
    // The ledger rounds to a share of the largest charge, so every species counts as that.
    scale += ledger.quantum * Ledger::quanta_per_particle * moved;
  }
  parts_.audit.check_charge("the plasma and the surfaces", missing, scale);
}

}  // namespace tuisku
