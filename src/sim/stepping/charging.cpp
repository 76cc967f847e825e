#include "src/sim/stepping/charging.hpp"

#include "physics/tuned.hpp"

namespace tuisku {

Charging::Charging(const SchemeParts& parts, const Scheme& scheme, const Census& census,
                   const SharedCapacitance& matrix)
    : problem_(parts.problem),
      bodies_(parts.bodies),
      solver_(parts.solver),
      fluids_(scheme.fluids()),
      census_(census),
      members_(bodies_.set.all_groups()),
      charges_(members_.size()),
      gains_(bodies_.set.groups.size() * problem_.species.size()),
      potentials_(gains_),
      untaken_{gains_, gains_},
      aims_(members_.size(), no_aim),
      no_current_(problem_),
      on_coatings_(problem_.species.size()) {
  for (int c = 0; c < int(bodies_.set.groups.size()); ++c) {
    if (bodies_.set.groups[c] != ConductorSet::fixed) members_[bodies_.set.groups[c]].push_back(c);
    for (const double rate : no_current_.first_rates(bodies_.areas[c])) rates_.push_back(rate);
  }
  if (!problem_.coatings.empty())
    coatings_.emplace(parts.domain.comm(), problem_, bodies_, matrix->points(), parts.plasma.sheaths().faces());
  if (vectors(problem_) > 0 && !members_.empty()) scratch_ = solver_.make_field("tuisku::charging::scratch");
}

void Charging::persist(Archive& archive) {
  archive.value("floating_charges", charges_);
  if (coatings_) coatings_->persist(archive);
  if (coatings_) archive.value("charging.aims", aims_);
  if (vectors(problem_) == 0) return;
  archive.value("charging.elastances", elastances_);
  archive.value("charging.rates", rates_);
  archive.value("charging.untaken", untaken_[history]);  // the snapshots take the rest before they are stored
}

void Charging::connect(double /*time*/, std::int64_t /*done*/, Electrodes& electrodes) const {
  electrodes.charges = charges_;
  if (coatings_) electrodes.offsets.push_back(coatings_->potentials_of_charge());
}

void Charging::after_solve(const Step& step) {
  measure(step);
  if (coatings_) coatings_->take_field(solver_.at_points(step.field.unknowns));
}

// They only set how fast a potential relaxes, and not where to, so they may be old and rough.
void Charging::measure(const Step& step) {
  const auto every = std::int64_t(tuned::steady_steps);
  if (!scratch_ || (step.number >= every / 4 && step.number % every != 0 && !elastances_.empty())) return;
  elastances_ = solver_.elastances(bodies_.set, step.electrodes, *scratch_, problem_.solver.rough_tolerance(),
                                   problem_.solver.max_iterations);
}

double Charging::gained(int conductor) const {
  double charge = leaked_.empty() ? 0 : -leaked_[conductor];
  for (int s = 0; s < int(problem_.species.size()); ++s)
    charge += problem_.species[s].absorbed_charge * gains_[entry(s, conductor)];
  return charge;
}

std::array<double, 2> Charging::fluid_current(int group, double rise) const {
  std::array<double, 2> current{};
  for (int s = 0; s < int(problem_.species.size()); ++s)
    for (const int c : members_[group])
      problem_.species[s].add_current(bodies_.areas[c], potentials_[entry(s, c)] + rise, current);
  return current;
}

// That current is steep in the potential, so it is taken at the potential that this step's charge leads to.
double Charging::rise_of(int group, double factor, double current, const Surroundings& around) const {
  const double gain = factor * elastances_[group], others = current + around.supplied[group];
  const auto excess = [&](double rise) {
    const auto [more, slope] = fluid_current(group, rise);
    return std::array<double, 2>{rise - gain * (others + more), 1 - gain * slope};
  };
  const double most = -excess(0)[0];
  double rise = rising_root(excess, std::min(most, 0.0), std::max(most, 0.0), 0);
  // An elastance does not show that a box with no ground can run out of them.
  const double share = around.spare / 2 / factor / double(members_.size());
  for (int n = 0; n < 20; ++n) {
    const auto [taken, slope] = fluid_current(group, rise);
    if (std::abs(taken) <= 1.01 * share) break;
    rise -= std::log(std::abs(taken) / share) * taken / slope;
  }
  return rise;
}

double Charging::speedup(int group, const std::vector<double>& potentials, std::int64_t step) {
  if (problem_.charging_speedup == 1 || group >= bodies_.set.floating_groups()) return 1;
  const auto rates_of = [&](int c) { return rates_.data() + std::ptrdiff_t{c} * problem_.tallies(); };
  RateLimit limit = no_current_;
  const auto [current, slope] = fluid_current(group, 0);
  limit.add_fluids(current, slope);
  for (const int c : members_[group]) limit.add_particles(rates_of(c), potentials[c]);
  for (const int c : members_[group]) limit.update(rates_of(c), census_.lists(conductor_target(c)).data(), step);
  return limit.speedup(elastances_[group], step);
}

std::vector<double> Charging::collect_on_coatings(const std::vector<double>& potentials, std::int64_t step) {
  Coatings::Takings takings = coatings_.value().collect(potentials, step);
  on_coatings_ = takings.strays;
  for (int c = 0; c < int(potentials.size()); ++c) {
    for (int s = 0; s < int(problem_.species.size()) && problem_.coatings[c] && bodies_.areas[c] > 0; ++s) {
      const double amount = takings.amounts[entry(s, c)];
      if (const auto& fluid = problem_.species[s].fluid)
        potentials_[entry(s, c)] = fluid->potential_for(amount / bodies_.areas[c]);
      else
        on_coatings_[s] += amount;
    }
  }
  return std::move(takings.amounts);
}

// A coating's noise is sped up far more than the photoelectrons that would make up for it, and would shake its
// conductor by hundreds of volts. Only the net current moves the aim, so the steady state stays the same.
double Charging::steer(int group, double potential, double gain) {
  double& aim = aims_[group];
  if (aim == no_aim) aim = potential;
  const double miss = aim - potential;
  aim += elastances_[group] * gain;
  return miss / elastances_[group];
}

Coatings::GroupStep Charging::advance_group(int group, double factor, const std::vector<double>& potentials,
                                            const Surroundings& around) {
  double current = 0, area = 0;
  bool is_all_coated = coatings_ && group < bodies_.set.floating_groups();
  for (const int c : members_[group]) {
    current += gained(c);
    area += bodies_.areas[c];
    is_all_coated = is_all_coated && (problem_.coatings[c] || bodies_.areas[c] == 0);
  }
  if (problem_.has_fluids) {
    const double rise = rise_of(group, factor, current, around);
    current += fluid_current(group, rise)[0];
    for (const int c : members_[group])
      for (int s = 0; s < int(problem_.species.size()); ++s) potentials_[entry(s, c)] += rise;
  }
  charges_[group] += factor * current;
  if (coatings_ && factor > 1)
    charges_[group] += steer(group, potentials[members_[group][0]], factor * current);
  else
    aims_[group] = no_aim;
  return {factor, is_all_coated && area > 0 ? current / area : 0};
}

void Charging::end_step(const Step& step) {
  const std::vector<double>& potentials = step.field.conductor_potentials;
  const int species = int(problem_.species.size()), conductors = int(potentials.size());
  leaked_ = step.leaked;
  if (species == 0 && !coatings_ && leaked_.empty()) return;
  const bool may_run_out = fluids_ && conductors > 0 && !problem_.mesh.grounded() && !bodies_.set.any_fixed();
  const Surroundings around{step.coming, may_run_out ? fluids_->spare_charge(step.field.potential) : HUGE_VAL};
  for (int c = 0; c < conductors; ++c) {
    for (int s = 0; s < species; ++s) {
      gains_[entry(s, c)] = double(census_.gained(s, conductor_target(c)));
      potentials_[entry(s, c)] = potentials[c];
    }
  }
  const std::vector<double> on_faces = coatings_ ? collect_on_coatings(potentials, step.number) : std::vector<double>();
  std::vector<Coatings::GroupStep> groups(conductors);
  for (int group = 0; group < int(members_.size()); ++group) {
    const Coatings::GroupStep charged =
        advance_group(group, speedup(group, potentials, step.number), potentials, around);
    for (const int c : members_[group]) groups[c] = charged;
  }

  std::vector<double> corrections(on_faces.size(), 1);
  for (int s = 0; s < species; ++s) {
    const SpeciesSetup& setup = problem_.species[s];
    for (int c = 0; setup.fluid && c < conductors; ++c) {
      const std::size_t n = entry(s, c);
      gains_[n] = bodies_.areas[c] * setup.flux(potentials_[n]).value;
      for (std::vector<double>& untaken : untaken_) untaken[n] += gains_[n];
      if (coatings_ && on_faces[n] > 0) corrections[n] = gains_[n] / on_faces[n];
    }
  }
  if (coatings_) coatings_->advance(corrections, groups);
}

void Charging::observe(const Interval& interval, Observation& seen) {
  if (coatings_ && interval.to == 0) coatings_->take_field(solver_.at_points(interval.field.unknowns));
  for (int s = 0; s < int(problem_.species.size()); ++s) {
    const double current = problem_.units.current() * problem_.species[s].absorbed_charge;
    for (int c = 0; problem_.species[s].fluid && c < int(bodies_.areas.size()); ++c)
      seen.species[s].currents[conductor_target(c)] =
          per_step(current * std::exchange(untaken_[history][entry(s, c)], 0), interval.to - interval.from);
  }
}

void Charging::add_levels(Observation& seen) const {
  if (!coatings_) return;
  seen.surface_potentials = coatings_->means().drops;
  for (std::size_t c = 0; c < seen.surface_potentials.size(); ++c)
    seen.surface_potentials[c] += seen.conductor_potentials[c];
}

void Charging::tally_fluids(std::vector<double>& tally) {
  const std::vector<NumberedPoint>& points = bodies_.set.points;
  const std::vector<double> on_faces = coatings_ && fluids_ ? coatings_->take_fluid_tally() : std::vector<double>();
  for (int s = 0; s < int(problem_.species.size()); ++s) {
    if (!problem_.species[s].fluid) continue;
    std::vector<double> per_area;
    for (const double area : bodies_.areas) {
      const double absorbed = std::exchange(untaken_[surfaces][entry(s, int(per_area.size()))], 0);
      per_area.push_back(area > 0 ? absorbed / area * double(problem_.lattice.copies()) : 0);
    }
    for (std::size_t n = 0; n < points.size(); ++n)
      tally[s * points.size() + n] = !on_faces.empty() && points[n].coated_area() > 0
                                         ? on_faces[s * points.size() + n]
                                         : per_area[points[n].conductor] * points[n].exposed_area;
  }
}

}  // namespace tuisku
