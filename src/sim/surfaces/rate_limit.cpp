#include "src/sim/surfaces/rate_limit.hpp"

#include "physics/tuned.hpp"

namespace tuisku {
namespace {

double speed_of(const Population& population) {
  return std::sqrt(dot(population.thermal_speed, population.thermal_speed) / 3 +
                   dot(population.drift, population.drift));
}

/// Currents follow a potential only once particles have crossed its sheath, so a faster response would oscillate.
double least_response(const Problem& problem) {
  double fastest = 0;
  for (const SpeciesSetup& species : problem.species)
    if (species.population.per_cell > 0 || species.is_emitted)
      fastest = std::max({fastest, speed_of(species.population), species.sound_speed});
  const Real3 size = problem.mesh.size() * problem.mesh.active();
  return std::max(tuned::least_response, fastest > 0 ? largest(size) * tuned::response_crossings / fastest : 0);
}

}  // namespace

RateLimit::RateLimit(const Problem& problem) : problem_(&problem), least_response_(least_response(problem)) {}

std::vector<double> RateLimit::first_rates(double area) const {
  std::vector<double> rates;
  for (const SpeciesSetup& species : problem_->species)
    rates.push_back(area * species.population.per_cell / problem_->mesh.cell_volume() *
                    one_way_flux(speed_of(species.population), 0));
  rates.resize(problem_->tallies());
  return rates;
}

void RateLimit::Currents::add(const SpeciesSetup& species, double rate, double energy) {
  const double current = rate * std::abs(species.absorbed_charge);
  gross += current;
  variance += current * std::abs(species.absorbed_charge);
  if (energy > 0) conductance += current * std::abs(species.particle.charge) / energy;
}

void RateLimit::add_particles(const double* rates, double potential) {
  const std::size_t count = problem_->species.size();
  for (std::size_t s = 0; s < count; ++s) {
    const SpeciesSetup& species = problem_->species[s];
    const double gain = -species.particle.charge * (potential - problem_->plasma_potential.value_or(0));
    const double energy = species.particle.mass * std::pow(speed_of(species.population), 2),
                 emitted = problem_->emission ? rates[count + s] : 0;
    if (species.ambient)
      arriving_.add(species, rates[s], energy + std::max(0.0, gain));
    else
      arriving_.add(species, std::max(0.0, rates[s] - emitted), energy + std::abs(gain));
    // All that is emitted may escape if the potential moves a little, however much returns now. That current is steeper
    // than this behind a barrier, but a body at kilovolts would never get there in steps of a volt.
    const double at_birth = species.particle.mass * std::pow(species.emitted_speed, 2);
    leaving_.add(species, emitted, (at_birth > 0 ? at_birth : energy) + std::abs(gain));
  }
}

void RateLimit::add_fluids(double current, double slope) {
  arriving_.gross += std::abs(current);
  arriving_.conductance -= slope;
}

double RateLimit::response() const {
  // No more escapes in a steady state than arrives.
  const double escaping =
      leaving_.gross > arriving_.gross && arriving_.gross > 0 ? arriving_.gross / leaving_.gross : 1;
  const double gross = arriving_.gross + escaping * leaving_.gross,
               variance = arriving_.variance + escaping * leaving_.variance;
  return std::max(least_response_, gross > 0 ? tuned::least_particles * variance / (gross * gross) : 0);
}

void RateLimit::update(double* rates, const double* counts, std::int64_t step) const {
  const double steps = response();
  for (int list = 0, species = int(problem_->species.size()); list < problem_->tallies(); ++list) {
    const bool is_guessed = list < species && problem_->species[list].ambient;
    rates[list] += (counts[list] - rates[list]) / (is_guessed ? steps : std::min(steps, double(step + 1)));
  }
}

double RateLimit::speedup(double elastance, std::int64_t step) const {
  if (problem_->emission && double(step) < tuned::least_response) return 1;
  const double conductance =
      arriving_.conductance + (leaving_.gross > tuned::least_emission * arriving_.gross ? leaving_.conductance : 0);
  const double fastest = 1 / (response() * conductance * elastance);
  return std::isfinite(fastest) ? std::clamp(fastest, 1.0, problem_->charging_speedup) : 1;
}

}  // namespace tuisku
