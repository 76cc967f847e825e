#include "src/sim/diagnostics/spectra.hpp"

#include "src/sim/surfaces/tallies.hpp"

namespace tuisku {
namespace {

Array<std::int64_t> counts_of(const Simulation& simulation) {
  const auto* spectra = simulation.plasma().find<ImpactSpectra>();
  return spectra != nullptr ? spectra->counts() : Array<std::int64_t>();
}

}  // namespace

Spectra::Spectra(const Communicator& comm, const Settings& deck, const Problem& problem)
    : comm_(comm), deck_(deck), problem_(problem), counts_(comm.is_root() ? names().size() * SpectrumTally::bins : 0) {}

std::vector<std::string> Spectra::names() const {
  std::vector<std::string> all;
  for (const int target : deck_.output.impacts)
    for (const SpeciesSettings& species : deck_.species)
      all.push_back(deck_.target_name(target) + "_impacts_" + species.name);
  return all;
}

void Spectra::gather(const Simulation& simulation) {
  const Array<std::int64_t> tally = counts_of(simulation);
  if (tally.size() == 0) return;
  std::vector<std::int64_t> fresh = to_host(tally);
  set_zero(tally);
  comm_.sum_each(fresh);
  for (std::size_t n = 0; n < counts_.size(); ++n) counts_[n] += double(fresh[n]);
}

void Spectra::begin(const Simulation& simulation) {
  set_zero(counts_of(simulation));
  std::fill(counts_.begin(), counts_.end(), 0);
  since_ = simulation.steps_done();
}

void Spectra::persist(Archive& archive, const Simulation& simulation) {
  const auto total = std::int64_t(counts_of(simulation).size());
  if (total == 0) return;
  gather(simulation);
  archive.value("spectra.since", since_);
  archive.lists("spectra.counts", 1, {comm_.is_root() ? 0 : total, std::int64_t(counts_.size()), total}, counts_);
}

void Spectra::write(OpenPmdFile& file, const std::string* records, const Simulation& simulation) {
  using Tally = SpectrumTally;
  gather(simulation);
  const SiScale& si = deck_.in_si;
  const double seconds = double(simulation.steps_done() - since_) * problem_.units.time * si.time;
  const std::size_t species = deck_.species.size();
  for (std::size_t spectrum = 0; spectrum < deck_.output.impacts.size() * species; ++spectrum) {
    const SpeciesSetup& setup = problem_.species[spectrum % species];
    if (setup.fluid) continue;
    std::vector<double> energies, angles, rates;
    for (int bin = 0; comm_.is_root() && bin < Tally::bins; ++bin) {
      const double count = counts_[spectrum * Tally::bins + bin];
      if (count == 0) continue;
      const int row = bin / Tally::angles;
      energies.push_back(si_constants.elementary_charge * si.potential *
                         std::pow(10, Tally::lowest_decade + (row + 0.5) / Tally::per_decade));
      angles.push_back((bin % Tally::angles + 0.5) * pi / 2 / Tally::angles);
      rates.push_back(count * si.number * setup.weight / setup.speedup / seconds);
    }
    const SharedFile::Attributes about{{"averagedFromStep", double(since_)},
                                       {"target", deck_.target_name(deck_.output.impacts[spectrum / species])}};
    file.points(records[spectrum], deck_.species[spectrum % species].name, std::vector<Real3>(rates.size()),
                {{{"energy", dimension::energy, 0, {{"binsPerDecade", double(Tally::per_decade)}}}, energies},
                 {{"angle", dimension::none, 0, {{"binWidth", pi / 2 / Tally::angles}}}, angles},
                 {{"rate", dimension::rate, 0, about}, rates}});
  }
}

}  // namespace tuisku
