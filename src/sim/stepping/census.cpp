#include "src/sim/stepping/census.hpp"

#include <numeric>

namespace tuisku {

Census::Census(const Communicator& comm, const Problem& problem, Plasma& plasma, Audit& audit)
    : comm_(comm), problem_(problem), plasma_(plasma), audit_(audit), untaken_(plasma.ledger().counts.size()) {}

void Census::take() {
  // The counts follow the ledger's entries, so that one allreduce sums both.
  std::vector<std::int64_t> totals = plasma_.take_counts();
  own_response_ = 0;
  for (int s = 0; s < int(problem_.species.size()); ++s) {
    const Species& particle = problem_.species[s].particle;
    totals.push_back(plasma_.count(s));
    own_response_ += double(totals.back()) * particle.charge * particle.charge / particle.mass;
  }
  comm_.sum_each(totals);
  const auto first_count = totals.begin() + std::ptrdiff_t(untaken_.size());
  last_step_.assign(totals.begin(), first_count);

  const Ledger& ledger = plasma_.ledger();
  for (int s = 0; s < int(counts_.size()); ++s) {
    std::int64_t expected = counts_[s];
    for (int account = 0; account < ledger.accounts(); ++account)
      expected += (ledger.is_source(account) ? 1 : -1) * last_step_[ledger.entry(s, account)];
    audit_.check_count(first_count[s], expected);
  }
  counts_.assign(first_count, totals.end());
  std::transform(untaken_.begin(), untaken_.end(), last_step_.begin(), untaken_.begin(), std::plus<>());
}

void Census::observe(const Interval& interval, Observation& seen) {
  const Ledger& ledger = plasma_.ledger();
  for (int s = 0; s < int(problem_.species.size()); ++s) {
    const SpeciesSetup& setup = problem_.species[s];
    Observation::OfSpecies& own = seen.species[s];
    const auto current = [&](int account) {
      const auto count = double(std::exchange(untaken_[ledger.entry(s, account)], 0));
      return per_step(problem_.units.current() * setup.absorbed_charge * count, interval.to - interval.from);
    };
    for (int target = 0; target < ledger.targets; ++target) {
      own.currents.push_back(current(Ledger::absorbed_by(target)));
      if (ledger.has_emission) own.emitted.push_back(current(ledger.emitted_by(target)));
    }
    if (!problem_.output.moments) continue;
    const Real3 thermal = setup.population.thermal_speed;
    const Moments moments = setup.fluid ? Moments{0, {}, thermal * thermal} : plasma_.moments(s);
    own.temperature = setup.volts_per_variance * moments.variance;
    own.drift = (problem_.units.velocity() / setup.speedup) * moments.drift;
  }
}

void Census::add_levels(Observation& seen) const {
  for (std::size_t s = 0; s < counts_.size(); ++s) seen.species[s].count = problem_.weight_factor * double(counts_[s]);
}

void Census::persist(Archive& archive) {
  archive.value("ledger", untaken_);
  archive.value("counts", counts_);  // the next census holds the restored particles to these
}

std::int64_t Census::particles() const { return std::reduce(counts_.begin(), counts_.end()); }

}  // namespace tuisku
