#include "src/sim/stepping/simulation.hpp"

namespace tuisku {

Simulation::Simulation(const Domain& domain, const Problem& problem, const Bodies& bodies, Audit& audit,
                       const SimulationOptions& options)
    : domain_(domain),
      problem_(problem),
      bodies_(bodies),
      audit_(audit),
      capacitance_(options.capacitance ? options.capacitance
                                       : build_capacitance(domain.comm(), problem.mesh, bodies.set)),
      plasma_(domain, problem, bodies, options.variant, options.saved == nullptr),
      solver_(domain, problem.wall_potentials, bodies.set, !problem.deposit.per_species(), capacitance_),
      scheme_(options.scheme({domain, problem, bodies, plasma_, solver_, audit})),
      census_(domain.comm(), problem, plasma_),
      floating_charges_(bodies.set.floating_groups()) {
  audit.describe_step(problem);
  if (options.saved != nullptr)
    persist(*options.saved);
  else
    scheme_->start();
  census_.take(audit_);
}

void Simulation::persist(Archive& archive) {
  archive.value("step", step_);
  archive.value("observed_step", observed_step_);
  archive.value("floating_charges", floating_charges_);
  census_.persist(archive);
  audit_.persist(archive);
  plasma_.persist(archive);
  scheme_->persist(archive);
}

// The equations are those of the implicit scheme.
void Simulation::step() {
  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::sparse, "tuisku::step");
  audit_.begin_step(step_ + 1);
  scheme_->prepare(step_);

  last_solve_ = scheme_->solve(electrodes(double(step_) + 0.5));  // (L + cM) φ = ρ + J/2
  audit_.check_step_solve(last_solve_);
  const WorkBalance work = scheme_->update_charge();  // ρ ← ρ + J − 2c M φ
  move_particles(work);  // v ← v − (q/m) ∇φ, x ← x + v, and the next step's J and M
  ++step_;
}

Electrodes Simulation::electrodes(double step) const {
  return {true, bodies_.circuit.potentials(step * problem_.units.time), floating_charges_};
}

void Simulation::move_particles(WorkBalance work) {
  const Field& field = scheme_->step_field();
  work.scale = census_.own_response() * std::pow(largest_magnitude(field.potential) + problem_.electric_field, 2);

  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::particles, "tuisku::particles");
  particle_steps_ += double(particles());
  const double before = plasma_.kinetic_energy(), after = plasma_.push(field.potential, field.conductor_potentials);
  work.gained = after - before;
  work.scale += before + std::abs(after);
  audit_.check_work(work);

  plasma_.finish_step(step_);
  scheme_->take_losses_and_entries();
  census_.take(audit_);
  charge_floating_conductors();
}

void Simulation::charge_floating_conductors() {
  const std::vector<int>& groups = bodies_.set.groups;
  for (int s = 0; s < int(problem_.species.size()); ++s)
    for (int c = 0; c < int(groups.size()); ++c)
      if (groups[c] != ConductorSet::fixed)
        floating_charges_[groups[c]] +=
            problem_.species[s].particle.charge * double(census_.absorbed(s, conductor_target(c)));
}

std::map<std::string, double> Simulation::load() const {
  double particles = 0;
  for (int s = 0; s < int(problem_.species.size()); ++s) particles += double(plasma_.count(s));
  return {{"cells", double(domain_.block().cells.size())},
          {"particles", particles},
          {"matrix_bytes", capacitance_ ? double(capacitance_->bytes()) : 0}};
}

Observation Simulation::observe() {
  const Units& units = problem_.units;
  Observation seen{step_, double(step_) * units.time};
  seen.field_energy = units.energy() * scheme_->field_energy(step_, observed_step_, electrodes(double(step_)));
  seen.kinetic_energy = units.energy() * domain_.comm().sum(plasma_.kinetic_energy());
  seen.iterations = last_solve_.iterations;
  seen.residual = last_solve_.residual;
  seen.conductor_potentials = latest_field().conductor_potentials;
  for (const double charge : latest_field().conductor_charges)
    seen.conductor_charges.push_back(units.charge() * charge);

  for (int s = 0; s < int(problem_.species.size()); ++s) {
    const SpeciesSetup& setup = problem_.species[s];
    Observation::OfSpecies& species = seen.species.emplace_back();
    species.count = double(census_.count(s));
    for (int target = 0; target < plasma_.ledger().targets; ++target) {
      const auto absorbed = double(census_.take_absorbed(s, target));
      species.currents.push_back(
          absorbed == 0 ? 0 : units.current() * setup.particle.charge * absorbed / double(step_ - observed_step_));
    }
    if (!problem_.writes_moments) continue;
    const Moments moments = plasma_.moments(s);
    species.temperature = setup.volts_per_variance * moments.variance;
    species.drift = units.velocity() * moments.drift;
  }
  observed_step_ = step_;
  return seen;
}

}  // namespace tuisku
