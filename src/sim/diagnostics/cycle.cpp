#include "src/sim/diagnostics/cycle.hpp"

#include <fmt/format.h>

#include <numeric>

#include "src/sim/collisions/gas.hpp"

namespace tuisku {
namespace {

int quantities_of(const Problem& problem) {
  return 1 + ProfileSample::lists * int(problem.species.size()) + (problem.gas ? CollisionMap::lists : 0);
}

/// A sample costs a pass over the particles, so about one step in five has one. The golden ratio spreads those evenly
/// over the phases, whatever the period.
bool is_sampled(std::int64_t step) { return std::fmod(double(step) * 0.6180339887498949, 1) < 0.2; }

}  // namespace

int CycleMeans::sums(const Problem& problem) { return problem.output.phases * quantities_of(problem); }

int CycleMeans::vectors(const Problem& problem) {
  return problem.output.phases > 0 ? sums(problem) + quantities_of(problem) + ProfileSample::lists + CollisionMap::lists
                                   : 0;
}

CycleMeans::CycleMeans(const Domain& domain, const Settings& deck, const Problem& problem, const std::string* records)
    : domain_(domain),
      deck_(deck),
      problem_(problem),
      steps_per_cycle_(std::max(1.0, deck.drive_period() / deck.time.dt)),
      lists_(zeros<double>("tuisku::cycle::lists", std::size_t{ProfileSample::lists} * domain.nodes())),
      counted_{{0, 0, 0}, to_real(problem.mesh.cells)},
      fresh_counts_(zeros<std::int64_t>("tuisku::cycle::counts", problem.species.size() * ProfileSample::bins)),
      counts_(fresh_counts_.size()),
      steps_(problem.output.phases),
      samples_(problem.output.phases) {
  const SiScale& si = deck.in_si;
  const double volume = std::pow(si.length * problem.units.length, 3), seconds = si.time * problem.units.time,
               joules = si_constants.elementary_charge * si.potential;
  add_quantity({"phi", dimension::potential}, si.potential, true);
  for (std::size_t s = 0; s < problem.species.size(); ++s) {
    const SpeciesSetup& species = problem.species[s];
    const double density = si.number * species.weight / volume;
    const SharedFile::Attributes about{{"deckName", deck.species[s].name}};
    add_quantity({records[s] + "_density", dimension::density, 0, about}, density, true);
    add_quantity({records[s] + "_energy", dimension::energy_density, 0, about}, density * joules, true);
    add_quantity({records[s] + "_power", dimension::power_density, 0, about},
                 density * joules / seconds / species.speedup, true);
  }
  for (int list = 0; problem.gas && list < CollisionMap::lists; ++list)
    add_quantity({process_names[int(Process::excitation) + list] + "_rate", dimension::rate_density},
                 si.number / volume / seconds, false);

  const std::optional<shapes::Box>& box = deck.output.distributions_within;
  for (int a = 0; a < 3 && box; ++a) {
    if (problem.mesh.flat(a)) continue;
    const double edge = problem.mesh.h[a] * problem.units.length;
    counted_.low[a] = std::max(counted_.low[a], (box->low[a] - problem.origin[a]) / edge);
    counted_.high[a] = std::min(counted_.high[a], (box->high[a] - problem.origin[a]) / edge);
  }
}

void CycleMeans::add_quantity(const OpenPmdFile::Record& record, double unit, bool is_sampled) {
  Quantity& quantity =
      quantities_.emplace_back(Quantity{record, unit, is_sampled, {}, domain_.field("tuisku::cycle::mean")});
  for (int phase = 0; phase < problem_.output.phases; ++phase)
    quantity.sums.push_back(domain_.field("tuisku::cycle::sum"));
}

void CycleMeans::begin(const Simulation& simulation) {
  if (const Gas* gas = simulation.plasma().find<Gas>()) set_zero(gas->map().sums);
  for (const Quantity& quantity : quantities_)
    for (const Vector& sum : quantity.sums) set_zero(sum);
  set_zero(fresh_counts_);
  std::fill(counts_.begin(), counts_.end(), 0);
  steps_ = samples_ = std::vector<double>(problem_.output.phases);
  since_ = simulation.steps_done();
}

void CycleMeans::take(const Vector& lists, int list, int quantity) {
  const Vector own = slice(lists, std::size_t(list) * domain_.nodes(), domain_.nodes());
  domain_.sum(own);
  axpby(1, own, 1, quantities_[quantity].sums[phase_]);
  set_zero(own);
}

void CycleMeans::take_collisions(const Simulation& simulation) {
  const Gas* gas = simulation.plasma().find<Gas>();
  for (int list = 0; gas != nullptr && list < CollisionMap::lists; ++list)
    take(gas->map().sums, list, int(quantities_.size()) - CollisionMap::lists + list);
}

void CycleMeans::sample(const Simulation& simulation) {
  const std::int64_t step = simulation.steps_done();
  const int phase = int(std::fmod((double(step) + 0.5) / steps_per_cycle_, 1) * problem_.output.phases);
  if (phase != phase_) take_collisions(simulation);
  phase_ = phase;
  ++steps_[phase];
  if (!is_sampled(step) && samples_[phase] > 0) return;
  ++samples_[phase];

  const Vector& potential = simulation.step_field().potential;
  axpby(1, potential, 1, quantities_[0].sums[phase]);
  const Plasma& plasma = simulation.plasma();
  const double quantum = std::exp2(std::floor(std::log2(problem_.volts)) - 24);
  for (int s = 0; s < int(problem_.species.size()); ++s) {
    if (problem_.species[s].fluid) continue;
    sample_profiles(domain_.block(), plasma.species(), plasma.store(), s, potential,
                    {problem_.species[s].volts_per_variance / 2, quantum, counted_, lists_,
                     slice(fresh_counts_, std::size_t(s) * ProfileSample::bins, ProfileSample::bins)});
    for (int list = 0; list < ProfileSample::lists; ++list) take(lists_, list, 1 + s * ProfileSample::lists + list);
  }
}

void CycleMeans::gather_distributions() {
  std::vector<std::int64_t> fresh = to_host(fresh_counts_);
  set_zero(fresh_counts_);
  domain_.comm().sum_each(fresh);
  std::transform(fresh.begin(), fresh.end(), counts_.begin(), counts_.begin(), std::plus<>());
}

void CycleMeans::persist(Archive& archive, const Simulation& simulation) {
  take_collisions(simulation);
  gather_distributions();
  const std::vector<double> own{double(problem_.output.phases), steps_per_cycle_, dot(counted_.low, counted_.low),
                                dot(counted_.high, counted_.high)};
  if (std::vector<double> stored = own; !archive.value("cycle.kind", stored) || stored != own) return begin(simulation);
  archive.value("cycle.since", since_);
  archive.value("cycle.steps", steps_);
  archive.value("cycle.samples", samples_);
  archive.value("cycle.counts", counts_);
  for (std::size_t n = 0; n < quantities_.size(); ++n)
    for (int phase = 0; phase < problem_.output.phases; ++phase)
      archive.nodes(fmt::format("cycle.{}.{}", n, phase), quantities_[n].sums[phase]);
}

void CycleMeans::write(OpenPmdFile& file, const std::string* groups, const Simulation& simulation) {
  take_collisions(simulation);
  const Block block = domain_.block();
  const Gas* gas = simulation.plasma().find<Gas>();
  const auto reached = double(std::count_if(steps_.begin(), steps_.end(), [](double steps) { return steps > 0; }));
  for (int n = 0; n < int(quantities_.size()); ++n) {
    const Quantity& quantity = quantities_[n];
    if (const int s = (n - 1) / ProfileSample::lists; n > 0 && quantity.is_sampled && problem_.species[s].fluid)
      continue;
    const double unit = quantity.unit * (quantity.is_sampled || gas == nullptr ? 1 : gas->largest_weight());
    const auto add = [&](const std::string& suffix, const Vector* values, double factor) {
      OpenPmdFile::Record record = quantity.record;
      record.name += suffix;
      record.more.insert({{"averagedFromStep", double(since_)}, {"phases", double(problem_.output.phases)}});
      file.mesh(record, 1, values, [=](const double* at, const Int3& node, int) {
        return factor * at[block.layout(node)] / (n > 0 ? block.mesh.node_volume(node) : 1);
      });
    };
    set_zero(quantity.mean);
    for (int phase = 0; phase < problem_.output.phases; ++phase) {
      const double count = (quantity.is_sampled ? samples_ : steps_)[phase];
      if (count > 0) axpby(1 / count, quantity.sums[phase], 1, quantity.mean);
      if (problem_.output.phases > 1)
        add(fmt::format("_phase_{}", phase), count > 0 ? &quantity.sums[phase] : nullptr, unit / count);
    }
    add("_cycle", reached > 0 ? &quantity.mean : nullptr, unit / reached);
  }

  gather_distributions();
  using Sample = ProfileSample;
  const SiScale& si = deck_.in_si;
  const Real3 size = si.length * problem_.units.length * ((counted_.high - counted_.low) * problem_.mesh.h);
  const double per_count = si.number / (size[0] * size[1] * size[2]) / std::reduce(samples_.begin(), samples_.end());
  for (std::size_t s = 0; s < problem_.species.size(); ++s) {
    if (problem_.species[s].fluid) continue;
    std::vector<double> energies, densities;
    for (int bin = 0; bin < Sample::bins && domain_.comm().is_root(); ++bin) {
      const std::int64_t count = counts_[s * Sample::bins + bin];
      if (count == 0) continue;
      energies.push_back(si_constants.elementary_charge * si.potential *
                         std::pow(10, Sample::lowest_decade + (bin + 0.5) / Sample::per_decade));
      densities.push_back(double(count) * problem_.species[s].weight * per_count);
    }
    file.points(groups[s], deck_.species[s].name, std::vector<Real3>(energies.size()),
                {{{"energy", dimension::energy, 0, {{"binsPerDecade", double(Sample::per_decade)}}}, energies},
                 {{"density", dimension::density, 0, {{"averagedFromStep", double(since_)}}}, densities}});
  }
}

}  // namespace tuisku
