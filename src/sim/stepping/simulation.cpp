#include "src/sim/stepping/simulation.hpp"

#include "src/sim/stepping/initial_potentials.hpp"
#include "src/sim/surfaces/tallies.hpp"

namespace tuisku {

Simulation::Simulation(const Domain& domain, const Problem& problem, const Bodies& bodies, Audit& audit,
                       const SimulationOptions& options)
    : domain_(domain),
      problem_(problem),
      bodies_(bodies),
      audit_(audit),
      capacitance_(options.capacitance ? options.capacitance
                                       : build_capacitance(domain.comm(), problem.mesh, bodies.set)),
      plasma_(domain, problem, bodies, options.saved == nullptr, options.spare_bytes, options.earlier_store),
      far_field_(problem.mesh.has_far_walls() ? std::make_unique<FarField>(domain, problem, bodies, capacitance_)
                                              : nullptr),
      media_(problem.dielectrics.empty() ? Media::InCells{} : Media(problem, bodies).in_cells(domain.block())),
      solver_(domain, problem.walls.potentials, bodies.set, !problem.deposit.per_species(), capacitance_,
              problem.walls.driven(),
              {far_field_ ? far_field_->diagonal() : Vector(), !problem.dielectrics.empty(), media_.permittivity}),
      scheme_(options.scheme(parts())),
      census_(domain.comm(), problem, plasma_, audit),
      charging_(parts(), *scheme_, census_, capacitance_),
      supplies_(problem, bodies, census_, charging_),
      processes_{&census_, &charging_} {
  if (supplies_.any()) processes_.push_back(&supplies_);
  if (!problem.dielectrics.empty())
    processes_.push_back(&dielectrics_.emplace(parts(), std::exchange(media_, {}), census_, capacitance_));
  if (far_field_) processes_.push_back(far_field_.get());
  if (!bodies.motion.empty())
    processes_.push_back(&motion_.emplace(bodies, capacitance_->points(), solver_.conductors().surface().size()));
  if (!problem.output.forces.empty()) processes_.push_back(&forces_.emplace(parts(), capacitance_->points()));
  if (const std::optional<Fluids>& fluids = scheme_->fluids())
    processes_.push_back(&wall_fluxes_.emplace(problem, *fluids));
  if (problem.emission || problem.has_births() || coatings() || dielectrics_ || supplies_.any())
    processes_.push_back(&balance_.emplace(parts(), *scheme_, census_, charging_));
  audit.describe_step(problem);
  if (options.saved != nullptr) {
    persist(*options.saved);
  } else {
    scheme_->start();
    charge_to_initial_potentials();
  }
  census_.take();
}

void Simulation::charge_to_initial_potentials() {
  const std::vector<std::optional<double>>& wanted = bodies_.circuit.initial_potentials();
  if (std::count(wanted.begin(), wanted.end(), std::nullopt) == std::ptrdiff_t(wanted.size())) return;
  const auto potentials_of = [&](const std::vector<double>& charges) {
    charging_.start_with(charges);
    scheme_->field_energy(0, 0, electrodes(0));
    return latest_field().conductor_potentials;
  };
  charging_.start_with(initial_charges(wanted, bodies_.set.groups, bodies_.set.all_groups(), potentials_of,
                                       problem_.volts, std::max(1e-9, 10 * problem_.solver.tolerance)));
  supplies_.start();
}

void Simulation::persist(Archive& archive) {
  archive.value("step", step_);
  archive.value("observed_step", observed_step_);
  for (StepProcess* process : processes_) process->persist(archive);
  audit_.persist(archive);
  plasma_.persist(archive);
  scheme_->persist(archive);
}

// The equations are those of the implicit scheme.
void Simulation::step(const std::function<void()>& before_move) {
  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::sparse, "tuisku::step");
  const Batch batch;
  audit_.begin_step(step_ + 1);
  const Electrodes driven = electrodes(double(step_) + 0.5);
  const std::vector<double> by_group(bodies_.set.all_groups());
  Step step{step_, driven, step_field(), solver_.at_points(step_field().unknowns), by_group, by_group};
  scheme_->prepare(step_, driven);
  plasma_.prepare_solve();

  last_solve_ = scheme_->solve(driven);  // (L + cM) φ = ρ + J/2
  audit_.check_step_solve(last_solve_);
  for (StepProcess* process : processes_) process->after_solve(step);
  if (before_move) before_move();
  scheme_->update_charge();  // ρ ← ρ + J − 2c M φ
  move_particles(step);      // v ← v − (q/m) ∇φ, x ← x + v, and the next step's J and M

  const WorkBalance work = scheme_->read_step();
  for (StepProcess* process : processes_) process->read_field(step);
  check_work(work);
  for (StepProcess* process : processes_) process->end_step(step);
  ++step_;
}

Electrodes Simulation::electrodes(double step) const {
  Electrodes all{true, bodies_.circuit.potentials(step * problem_.units.time)};
  all.drives = problem_.drives_at(step);
  for (const StepProcess* process : processes_) process->connect(step, step_, all);
  return all;
}

void Simulation::move_particles(const Step& step) {
  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::particles, "tuisku::particles");
  particle_steps_ += double(particles());
  plasma_.push(step.field.potential, step.field.queued_potentials.on_device(), step.electrodes.drives, step_);
  plasma_.finish_step([&] {
    scheme_->take_losses_and_entries();
    for (StepProcess* process : processes_) process->after_move();
  });
}

void Simulation::check_work(WorkBalance work) {
  const std::vector<double> kinetic = plasma_.push_energies();
  work.gained = kinetic[1] - kinetic[0];
  work.scale = census_.own_response() * std::pow(work.scale + norm(problem_.electric_field), 2) + kinetic[0] +
               std::abs(kinetic[1]);
  audit_.check_work(work);
}

void Simulation::number_at_nodes(int species, const Vector& numbers) const {
  if (const std::optional<Fluids>& fluids = scheme_->fluids(); fluids && problem_.species[species].fluid)
    fluids->number_at_nodes(species, latest_field().potential, numbers);
  else
    plasma_.number_at_nodes(species, numbers);
}

std::vector<double> Simulation::take_surface_tally() {
  std::vector<double> tally = plasma_.find<SurfaceCurrents>()->take();
  charging_.tally_fluids(tally);
  return tally;
}

std::map<std::string, double> Simulation::load() const {
  double particles = 0;
  for (int s = 0; s < int(problem_.species.size()); ++s) particles += double(plasma_.count(s));
  return {{"cells", double(domain_.block().cells.size())},
          {"particles", particles},
          {"matrix_bytes", capacitance_ ? double(capacitance_->bytes()) : 0}};
}

Observation Simulation::conductor_levels() const {
  Observation seen{step_, double(step_) * problem_.units.time};
  seen.conductor_potentials = latest_field().conductor_potentials;
  for (const double charge : latest_field().conductor_charges)
    seen.conductor_charges.push_back(problem_.units.charge() * charge);
  seen.species.resize(problem_.species.size());
  return seen;
}

Observation Simulation::levels() const {
  Observation seen = conductor_levels();
  for (const StepProcess* process : processes_) process->add_levels(seen);
  return seen;
}

Observation Simulation::observe() {
  const double field_energy = scheme_->field_energy(step_, observed_step_, electrodes(double(step_)));
  Observation seen = conductor_levels();
  seen.field_energy = problem_.units.energy() * field_energy;
  seen.kinetic_energy =
      problem_.units.energy() * (domain_.comm().sum(plasma_.kinetic_energy()) + scheme_->free_energy());
  seen.iterations = last_solve_.iterations;
  seen.residual = last_solve_.residual;
  for (StepProcess* process : processes_) {
    process->observe({observed_step_, step_, latest_field()}, seen);
    process->add_levels(seen);
  }
  plasma_.observe(step_ - observed_step_, seen);
  observed_step_ = step_;
  return seen;
}

}  // namespace tuisku
