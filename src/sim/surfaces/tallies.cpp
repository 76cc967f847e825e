#include "src/sim/surfaces/tallies.hpp"

namespace tuisku {
namespace {

/// In cells, within which an impact has a point of its conductor unless that is very thin.
constexpr int reach_of_points = 4;

SpectrumTally make_spectra(const Problem& problem, int targets) {
  std::vector<int> places(targets, -1);
  for (int n = 0; n < int(problem.output.impact_targets.size()); ++n) places[problem.output.impact_targets[n]] = n;
  std::vector<double> to_energy;
  for (const SpeciesSetup& species : problem.species) to_energy.push_back(species.volts_per_variance / 2);
  const std::size_t spectra = problem.output.impact_targets.size() * problem.species.size();
  return {to_device("tuisku::spectra::places", places), to_device("tuisku::spectra::to_energy", to_energy),
          zeros<std::int64_t>("tuisku::spectra::counts", spectra * SpectrumTally::bins),
          zeros<std::int64_t>("tuisku::spectra::quanta", spectra)};
}

}  // namespace

SurfaceCurrents::SurfaceCurrents(const Domain& domain, const Problem& problem, const Bodies& bodies)
    : SurfaceCurrents(domain.comm(), problem, bodies.set,
                      points_near(domain.comm(), bodies.set, domain.partition(), reach_of_points)) {}

SurfaceCurrents::SurfaceCurrents(const Communicator& comm, const Problem& problem, const ConductorSet& set,
                                 const std::vector<NumberedPoint>& near)
    : lists_(problem.tallies()),
      tally_(make_surface_tally(problem.lattice.unit_cell(problem.mesh, true), {near.begin(), near.end()}, lists_,
                                int(set.names.size()))),
      values_(comm, set, numbers_of(near)) {}

std::vector<double> SurfaceCurrents::take() const {
  const std::vector<std::int64_t> counts = to_host(tally_.counts);
  set_zero(tally_.counts);
  std::vector<double> shares;
  for (std::ptrdiff_t list = 0, points = std::ptrdiff_t(values_.size()); list < lists_; ++list)
    for (const double count : values_.to_shares({counts.begin() + list * points, counts.begin() + (list + 1) * points}))
      shares.push_back(count);
  return shares;
}

ImpactSpectra::ImpactSpectra(const Communicator& comm, const Problem& problem, int targets)
    : comm_(comm), problem_(problem), tally_(make_spectra(problem, targets)), energies_(tally_.quanta.size()) {}

void ImpactSpectra::gather() {
  std::vector<std::int64_t> quanta = to_host(tally_.quanta);
  set_zero(tally_.quanta);
  comm_.sum_each(quanta);
  for (std::size_t n = 0; n < quanta.size(); ++n) energies_[n] += SpectrumTally::energy_quantum * double(quanta[n]);
}

void ImpactSpectra::observe(std::int64_t steps, Observation& seen) {
  gather();
  const std::size_t species = problem_.species.size();
  for (std::size_t s = 0; s < species; ++s) {
    const SpeciesSetup& setup = problem_.species[s];
    const double power = problem_.units.current() * setup.particle.mass / setup.volts_per_variance / setup.speedup;
    std::vector<double>& powers = seen.species[s].powers;
    powers.resize(tally_.place_of_target.size());
    for (std::size_t n = 0; n < problem_.output.impact_targets.size(); ++n)
      powers[problem_.output.impact_targets[n]] = per_step(power * std::exchange(energies_[n * species + s], 0), steps);
  }
}

void ImpactSpectra::persist(Archive& archive) {
  gather();
  archive.value("impact_energies", energies_);
}

}  // namespace tuisku
