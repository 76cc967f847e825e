#include "src/sim/stepping/census.hpp"

#include <numeric>

namespace tuisku {

Census::Census(const Communicator& comm, const Problem& problem, Plasma& plasma)
    : comm_(comm), problem_(problem), plasma_(plasma), untaken_(plasma.ledger().counts.size()) {}

void Census::take(Audit& audit) {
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
    audit.check_count(first_count[s], expected);
  }
  counts_.assign(first_count, totals.end());
  std::transform(untaken_.begin(), untaken_.end(), last_step_.begin(), untaken_.begin(), std::plus<>());
}

void Census::persist(Archive& archive) {
  archive.value("ledger", untaken_);
  archive.value("counts", counts_);  // the next census holds the restored particles to these
}

std::int64_t Census::particles() const { return std::reduce(counts_.begin(), counts_.end()); }

}  // namespace tuisku
