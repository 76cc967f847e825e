#include "src/sim/stepping/charge_balance.hpp"

namespace tuisku {

void ChargeBalance::after_solve(const Step& step) {
  scheme_.sum_charge(on_grid_.outlet(0));
  if (parts_.bodies.set.all_groups() > 0) largest_magnitude(step.field.unknowns, largest_.outlet());
}

void ChargeBalance::read_field(Step& step) {
  const ConductorSet& set = parts_.bodies.set;
  if (set.all_groups() == 0) return;
  const Field& field = step.field;
  std::vector<double> missing = step.delivered;
  // In the program's units, a potential has the size of the charge that it would put on a point.
  double scale = double(set.shares.total * set.lattice.copies()) * parts_.domain.comm().max(largest_.read()[0]);
  for (std::size_t group = 0; group < missing.size(); ++group) {
    scale += std::abs(missing[group]);
    missing[group] += charging_.charges()[group];
  }
  for (std::size_t c = 0; c < set.groups.size(); ++c)
    if (set.groups[c] != ConductorSet::fixed) missing[set.groups[c]] -= field.conductor_charges[c];
  for (const double charge : missing) parts_.audit.check_charge("a conductor and its circuit", charge, scale);
}

void ChargeBalance::end_step(const Step& /*step*/) {
  const Problem& problem = parts_.problem;
  const Ledger& ledger = parts_.plasma.ledger();
  const std::vector<double> on_grid = parts_.domain.comm().totals(on_grid_);
  double missing = on_grid[1] - on_grid[0], scale = std::abs(on_grid[0]);
  for (int s = 0; s < int(problem.species.size()); ++s) {
    double gained = charging_.on_coatings(s) - double(census_.last(s, ledger.entered())),
           moved = double(census_.count(s));
    if (ledger.has_births) gained -= double(census_.last(s, ledger.born()));
    for (int target = 0; target < ledger.targets; ++target) {
      const int c = target - wall_count;
      const bool coated = c >= 0 && c < int(problem.coatings.size()) && problem.coatings[c];
      gained += coated ? 0 : double(census_.gained(s, target));
      moved += double(census_.last(s, Ledger::absorbed_by(target)));
    }
    missing += problem.species[s].particle.charge * gained;
    // The ledger rounds to a share of the largest charge, so every species counts as that.
    scale += ledger.quantum * Ledger::quanta_per_particle * moved;
  }
  parts_.audit.check_charge("the plasma and the surfaces", missing, scale);
}

}  // namespace tuisku
