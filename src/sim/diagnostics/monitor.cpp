#include "src/sim/diagnostics/monitor.hpp"

#include <fmt/format.h>

#include <numeric>

#include "src/deck/validity/scales.hpp"
#include "src/io/report/report.hpp"
#include "src/sim/collisions/coulomb.hpp"
#include "src/sim/collisions/gas.hpp"

namespace tuisku {
namespace {

constexpr double tolerated = 0.1;
constexpr double sigmas = 6;  // of a change that chance alone would make

/// Whether a conductor or a wall takes particles or does work on them. Open walls at one potential do not count.
bool has_surfaces(const Problem& problem) {
  const WallSetup& walls = problem.walls;
  for (int wall = 0; wall < wall_count; ++wall) {
    if (walls.particles[wall] == ParticleWall::absorb || walls.drives[wall]) return true;
    for (int other = 0; other < wall; ++other)
      if (problem.mesh.fixed(wall) && problem.mesh.fixed(other) && walls.potentials[wall] != walls.potentials[other])
        return true;
  }
  return problem.has_bodies() || problem.emission || problem.sources.any();
}

}  // namespace

Monitor::Monitor(const Settings& deck, const Problem& problem) : deck_(deck), problem_(problem) {
  if (problem.gas) gas_.emplace(deck, problem);
}

void Monitor::note(const Observation& row) {
  energies_.resize(2, row.total_energy());
  energies_[1] = row.total_energy();
  if (gas_) gas_->note(row);
}

bool Monitor::due(std::int64_t step, bool last) const {
  return first_.counts.size() != deck_.species.size() || last ||
         step % std::max<std::int64_t>(100, problem_.steps / 10) == 0;
}

Warnings Monitor::look(const Simulation& simulation, bool is_steady) {
  State now;
  for (int s = 0; s < int(deck_.species.size()); ++s) {
    const Moments moments = simulation.plasma().moments(s);
    now.counts.push_back(simulation.weight_factor() * moments.count);
    now.drifts.push_back(moments.drift);
    now.variances.push_back(moments.variance);
  }
  if (first_.counts.empty()) first_ = now;
  Warnings found, fresh;
  if (gas_)
    found =
        gas_->look(*simulation.plasma().find<Gas>(), now.counts, now.variances, simulation.weight_factor(), is_steady);
  for (const std::optional<Warning>& warning :
       {heating(now), chance_energy(simulation), lost_momentum(now), emptying(now), thin_plate(simulation)})
    if (warning) found.push_back(*warning);
  for (const Warning& warning : found) {
    const auto known =
        std::find_if(seen_.begin(), seen_.end(), [&](const Warning& other) { return other.name == warning.name; });
    if (known == seen_.end())
      fresh.push_back(seen_.emplace_back(warning));
    else
      *known = warning;
  }
  return fresh;
}

// Only where nothing but the scheme could have done it.
std::optional<Warning> Monitor::heating(const State& now) const {
  if (has_surfaces(problem_) || problem_.electric_field != Real3{} || problem_.gas) return std::nullopt;
  const char* advice = problem_.deposit.implicit ? "use more particles or smaller cells"
                                                 : "use a shorter step, more particles, or 'scheme: implicit'";
  if (!problem_.walls.any_open() && !energies_.empty() && energies_[0] > 0 &&
      energies_[1] > (1 + tolerated) * energies_[0])
    return Warning{"heating", energies_[1] / energies_[0], 1 + tolerated,
                   fmt::format("the total energy of the closed box has grown to {:.3g} times its first value; {}",
                               energies_[1] / energies_[0], advice)};

  // Streams that pass through each other, and waves, heat a real plasma too. A closed box shares its heat out.
  double heat = 0, first_heat = 0, particles = 0;
  for (std::size_t s = 0; s < deck_.species.size(); ++s) {
    const SpeciesSetup& species = problem_.species[s];
    const Population& population = species.population;
    if (population.amplitude != 0 || species.profile || population.drift != problem_.species[0].population.drift)
      return std::nullopt;
    if (!population.kappa.is_maxwellian()) return std::nullopt;  // one particle of its tail can double the variance
    const double mass = now.counts[s] * species.particle.mass;
    heat += mass * dot(now.variances[s], Real3{1, 1, 1});
    first_heat += mass * dot(population.thermal_speed, population.thermal_speed);
    particles = now.counts[s] > 0 && (particles == 0 || now.counts[s] < particles) ? now.counts[s] : particles;
  }
  if (first_heat == 0 || heat <= (1 + tolerated + sigmas / std::sqrt(particles)) * first_heat) return std::nullopt;
  return Warning{"heating", heat / first_heat, 1 + tolerated,
                 fmt::format("the plasma has heated to {:.3g} times the deck's temperature; {}{}", heat / first_heat,
                             problem_.numerics.has_smooth_start ? "" : "start with 'loading: even', or ", advice)};
}

// Where particles are renewed, so is their energy.
std::optional<Warning> Monitor::chance_energy(const Simulation& simulation) const {
  const auto* coulomb = simulation.plasma().find<Coulomb>();
  if (coulomb == nullptr || problem_.is_open() || problem_.gas || energies_.empty()) return std::nullopt;
  const double share = std::abs(coulomb->energy()) * problem_.units.energy() / energies_[0];
  if (!(share > tolerated)) return std::nullopt;
  return Warning{
      "heating", share, tolerated,
      fmt::format("Coulomb collisions of unequal weights have changed the energy by {:.0f} %, by chance; use "
                  "more particles, or equal weights",
                  100 * share)};
}

// The force is the exact gradient of the grid's potential, which keeps the energy and not the momentum.
std::optional<Warning> Monitor::lost_momentum(const State& now) const {
  if (problem_.is_open() || problem_.gas || problem_.applied_field) return std::nullopt;
  for (int a = 0; a < 3; ++a) {
    double change = 0, flow = 0, chance = 0;
    bool conserved = problem_.mesh.periodic(a);
    for (std::size_t s = 0; s < deck_.species.size(); ++s) {
      const Species& particle = problem_.species[s].particle;
      const double mass = now.counts[s] * particle.mass;
      change += mass * (now.drifts[s][a] - first_.drifts[s][a]);
      flow += mass * std::abs(problem_.species[s].population.drift[a]);
      chance += mass * particle.mass * now.variances[s][a];
      conserved = conserved && particle.half_kick[a] == 0 && particle.gyration[next_axis(a)] == 0 &&
                  particle.gyration[previous_axis(a)] == 0;
    }
    if (conserved && flow > 0 && std::abs(change) > std::max(tolerated * flow, sigmas * std::sqrt(chance)))
      return Warning{"momentum", std::abs(change) / flow, tolerated,
                     fmt::format("the flow along {} has lost {:.0f} % of its momentum to the grid; use more particles "
                                 "or smaller cells, or simulate in the flow's own frame",
                                 "xyz"[a], 100 * std::abs(change) / flow)};
  }
  return std::nullopt;
}

// A sheath may be empty of one species, and a surface takes half of what moves past it, so then only the total counts.
std::optional<Warning> Monitor::emptying(const State& now) const {
  if (problem_.sources.any()) return std::nullopt;
  if (problem_.has_births()) return gone_out(now);
  if (problem_.has_profiles() && problem_.walls.any_open()) return std::nullopt;  // the walls set another density
  const bool surfaces = has_surfaces(problem_), open = problem_.walls.any_open();
  if (surfaces && open) return std::nullopt;  // a sheath may rightly fill it, which is for `box_warning` to judge
  const auto test = [&](double left, double full, const std::string& what) -> std::optional<Warning> {
    const double least = surfaces ? 1.0 / 3 : 1 - tolerated;
    if (left >= least * full - sigmas * std::sqrt(least * full)) return std::nullopt;
    const char* advice = !open ? "nothing lets plasma in; give a wall 'particles: open'"
                               : "check that the plasma is neutral, or use more particles or smaller cells";
    return Warning{"emptying", left / full, least,
                   fmt::format("only {:.0f} % of {} are left: {}", 100 * left / full, what, advice)};
  };
  if (surfaces)
    return test(std::reduce(now.counts.begin(), now.counts.end()),
                std::reduce(first_.counts.begin(), first_.counts.end()), "the particles");
  for (std::size_t s = 0; s < deck_.species.size(); ++s)
    if (auto warning = test(now.counts[s], first_.counts[s], "'" + deck_.species[s].name + "'")) return warning;
  return std::nullopt;
}

// Where particles are born, their first number is only a guess, and far fewer may be right.
std::optional<Warning> Monitor::gone_out(const State& now) const {
  constexpr double least = 0.02;
  for (std::size_t s = 0; s < deck_.species.size(); ++s)
    if (now.counts[s] < least * first_.counts[s])
      return Warning{"emptying", now.counts[s] / first_.counts[s], least,
                     fmt::format("only {:.2g} % of '{}' are left: the discharge has gone out, or needs a lower density "
                                 "to start from",
                                 100 * now.counts[s] / first_.counts[s], deck_.species[s].name)};
  return std::nullopt;
}

// In 1D the two sides of a plate do not see each other.
std::optional<Warning> Monitor::thin_plate(const Simulation& simulation) const {
  const std::optional<Coatings>& coatings = simulation.coatings();
  const double volts = hottest_volts(deck_);
  if (!coatings || problem_.mesh.dimensions() == 1 || volts == 0) return std::nullopt;
  const std::vector<double> jumps = coatings->means().jumps;
  const auto worst = std::max_element(jumps.begin(), jumps.end());
  constexpr double most = 0.5;
  if (*worst <= most * volts) return std::nullopt;
  return Warning{
      "thin_plate", *worst / volts, most,
      fmt::format("the two faces of '{}' differ by {:.3g} times the plasma's temperature, and the grid has only "
                  "the higher potential, so the field around it is wrong; make it two cells thick",
                  deck_.conductors[worst - jumps.begin()].name, *worst / volts)};
}

void Monitor::persist(Archive& archive) {
  archive.value("watch.counts", first_.counts);
  archive.value("watch.drifts", first_.drifts);
  archive.value("watch.energies", energies_);
  archive.value("watch.warnings", seen_);
  if (gas_) gas_->persist(archive);
}

}  // namespace tuisku
