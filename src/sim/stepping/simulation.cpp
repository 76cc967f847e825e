#include "src/sim/stepping/simulation.hpp"

#include <numeric>

namespace tuisku {

Simulation::Simulation(const Domain& domain, const Problem& problem, const Bodies& bodies, Audit& audit,
                       Variant variant, Archive* saved)
    : domain_(domain),
      problem_(problem),
      bodies_(bodies),
      audit_(audit),
      plasma_(domain, problem, bodies, variant, saved == nullptr),
      solver_(domain, problem.wall_potentials, bodies.set, !problem.scheme.per_species()),
      half_step_(solver_.make_field("tuisku::simulation::half_step")),
      whole_step_(solver_.make_field("tuisku::simulation::whole_step")),
      background_(plasma_.background()),
      scratch_(domain.field("tuisku::simulation::scratch")),
      floating_charges_(bodies.set.floating_groups()),
      ledger_since_observed_(plasma_.ledger().counts.size()) {
  audit.describe_step(problem);
  if (problem.scheme.implicit) {
    charge_ = domain.field("tuisku::simulation::charge");
    if (plasma_.is_open()) booked_ = domain.field("tuisku::simulation::booked");
    if (problem.gauss_every > 0 && !problem.species.empty()) gauss_.emplace(domain, problem, bodies, solver_);
  }
  if (saved != nullptr) {
    persist(*saved);
  } else {
    if (problem.scheme.implicit) start_charge();
    plasma_.deposit(problem.scheme);
  }
  take_census();
}

void Simulation::start_charge() {
  plasma_.deposit({false, false});
  // Species that start at the same places are to make no field. Half a step back along their velocities, they would.
  const auto shares_places = [](const SpeciesSetup& species) { return species.shares_places; };
  if (std::any_of(problem_.species.begin(), problem_.species.end(), shares_places)) set_zero(plasma_.sources().current);
  charge_of_particles(domain_, plasma_.sources(), background_, charge_);
  if (!plasma_.is_open()) return;
  // A flow has crossed the walls before the run as it does after.
  const Mesh& mesh = problem_.mesh;
  const Vector on_wall = domain_.field("tuisku::simulation::on_wall", domain_.block().owned, [&](const Int3& node) {
    return mesh.node_volume(node) < mesh.cell_volume() ? 1 : 0;
  });
  copy(plasma_.sources().current, scratch_);
  domain_.sum(scratch_);
  multiply(-1, on_wall, scratch_, 0, booked_);
}

void Simulation::persist(Archive& archive) {
  archive.value("step", step_);
  archive.value("observed_step", observed_step_);
  archive.value("floating_charges", floating_charges_);
  archive.value("ledger", ledger_since_observed_);
  archive.value("counts", counts_);  // the next census holds the restored particles to these
  audit_.persist(archive);
  plasma_.persist(archive);
  if (problem_.scheme.implicit) archive.nodes("charge", charge_);
  if (problem_.scheme.implicit && plasma_.is_open()) archive.nodes("booked", booked_);
  if (gauss_) gauss_->persist(archive);
  for (Field* field : {&half_step_, &whole_step_}) {
    const std::string name = field == &half_step_ ? "half_step" : "whole_step";
    std::vector<double> sigma = solver_.surface_charges(*field);
    archive.common(name + ".sigma", sigma);
    archive.nodes(name + ".phi", field->potential);
    if (archive.reading()) {
      solver_.set_surface_charges(sigma, *field);
      domain_.fill(field->potential);
    }
    // Those are only the means over an array's copies.
    if (problem_.lattice.copies() > 1) archive.own(name + ".sigma_at_home", solver_.at_points(field->unknowns));
  }
}

void Simulation::step() {
  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::sparse, "tuisku::step");
  audit_.begin_step(step_ + 1);
  if (gauss_ && step_ > 0 && step_ % problem_.gauss_every == 0)
    audit_.check_solve("the Gauss correction", gauss_->apply(plasma_, solver_, background_, charge_),
                       gauss_->tolerance());
  if (gauss_) gauss_->go_on_resetting(charge_);

  solve_field();                             // (L + cM) φ = ρ + J/2
  const WorkBalance work = update_charge();  // ρ ← ρ + J − 2c M φ
  push_particles(work);                      // v ← v − (q/m) ∇φ, x ← x + v, and the next step's J and M
  ++step_;
}

const Vector& Simulation::source_charge() {
  if (problem_.scheme.implicit)
    scale(0.5, plasma_.sources().current, scratch_);
  else
    copy(plasma_.sources().charge, scratch_);
  domain_.sum(scratch_);
  axpby(1, problem_.scheme.implicit ? charge_ : background_, 1, scratch_);
  return scratch_;
}

// The last move ended half a step past this one, so half of what it booked is yet to come.
const Vector& Simulation::node_charge() {
  if (!problem_.scheme.implicit) return source_charge();
  if (!plasma_.is_open()) return charge_;
  copy(charge_, scratch_);
  axpby(-0.5, booked_, 1, scratch_);
  return scratch_;
}

Electrodes Simulation::electrodes(double step) const {
  return {true, bodies_.circuit.potentials(step * problem_.units.time), floating_charges_};
}

void Simulation::solve_field() {
  const Response* response =
      problem_.scheme.implicit && !problem_.species.empty() ? &plasma_.sources().response : nullptr;
  last_solve_ = solver_.solve({source_charge(), electrodes(double(step_) + 0.5), response, implicit_weight}, half_step_,
                              problem_.tolerance, problem_.max_iterations);
  audit_.check_step_solve(last_solve_);
}

WorkBalance Simulation::update_charge() {
  const Vector &phi = half_step_.potential, &change = scratch_;
  const Sources& sources = plasma_.sources();
  if (problem_.scheme.implicit)
    apply_response(domain_.block(), sources.current, sources.response, -2 * implicit_weight, phi, change);
  else
    copy(sources.current, change);
  WorkBalance work{};
  work.given = -dot(phi, change);
  domain_.sum(change);
  work.given_once_summed = -dot(phi, change);
  work.scale = response_ * std::pow(largest_magnitude(phi) + problem_.electric_field, 2);
  if (problem_.scheme.implicit) axpby(1, change, 1, charge_);
  return work;
}

void Simulation::push_particles(WorkBalance work) {
  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::particles, "tuisku::particles");
  particle_steps_ += double(particles());
  const double before = plasma_.kinetic_energy(),
               after = plasma_.push(half_step_.potential, half_step_.conductor_potentials);
  work.gained = after - before;
  work.scale += before + std::abs(after);
  audit_.check_work(work);

  plasma_.finish_step(step_);
  if (problem_.scheme.implicit && plasma_.is_open()) {
    plasma_.take_booked_charge(booked_);
    axpby(1, booked_, 1, charge_);
  }
  take_census();
}

void Simulation::take_census() {
  const Ledger& ledger = plasma_.ledger();
  const int species = int(problem_.species.size()), first_count = int(ledger.counts.size());
  std::vector<std::int64_t> totals = plasma_.take_counts();
  response_ = 0;
  for (int s = 0; s < species; ++s) {
    const Species& particle = problem_.species[s].particle;
    response_ += double(totals.emplace_back(plasma_.count(s))) * particle.charge * particle.charge / particle.mass;
  }
  domain_.comm().sum_each(totals);

  for (int s = 0; s < int(counts_.size()); ++s) {
    const std::int64_t* absorbed = &totals[ledger.absorbed(s, 0)];
    audit_.check_count(totals[first_count + s],
                       counts_[s] + totals[ledger.entered(s)] - std::reduce(absorbed, absorbed + ledger.targets));
    for (int c = 0; c < int(bodies_.set.groups.size()); ++c)
      if (const int group = bodies_.set.groups[c]; group >= 0)
        floating_charges_[group] += problem_.species[s].particle.charge * double(absorbed[conductor_target(c)]);
  }
  for (int n = 0; n < first_count; ++n) ledger_since_observed_[n] += totals[n];
  counts_.assign(totals.begin() + first_count, totals.end());
}

std::int64_t Simulation::particles() const { return std::reduce(counts_.begin(), counts_.end()); }

std::map<std::string, double> Simulation::load() const {
  double particles = 0;
  for (int s = 0; s < int(counts_.size()); ++s) particles += double(plasma_.count(s));
  return {{"cells", double(domain_.block().cells.size())},
          {"particles", particles},
          {"matrix_bytes", bodies_.set.points.empty() ? 0 : double(solver_.conductors().capacitance().bytes())}};
}

const Field& Simulation::whole_step_field() {
  if (!problem_.scheme.implicit && step_ > 0) return half_step_;
  // In a closed box φ at the half step is exactly the mean of φ at the whole steps around it.
  if (step_ == observed_step_ + 1)
    axpby(2, half_step_.unknowns, -1, whole_step_.unknowns);
  else
    copy(half_step_.unknowns, whole_step_.unknowns);
  const FieldEquation equation{node_charge(), electrodes(double(step_))};
  audit_.check_solve("the solve for the field energy",
                     solver_.solve(equation, whole_step_, problem_.tolerance, problem_.max_iterations),
                     problem_.tolerance);
  return whole_step_;
}

std::vector<double> Simulation::observe() {
  const Units& units = problem_.units;
  const double field = units.energy() * solver_.energy(whole_step_field().potential);
  const double kinetic = units.energy() * domain_.comm().sum(plasma_.kinetic_energy());
  std::vector<double> row{
      double(step_),       double(step_) * units.time, field, kinetic, field + kinetic, double(last_solve_.iterations),
      last_solve_.residual};
  row.insert(row.end(), counts_.begin(), counts_.end());

  const Field& latest = latest_field();
  std::vector<int> targets;
  for (int c = 0; c < int(bodies_.set.names.size()); ++c) {
    row.push_back(latest.conductor_potentials[c]);
    row.push_back(units.charge() * latest.conductor_charges[c]);
    targets.push_back(conductor_target(c));
  }
  for (int wall = 0; wall < wall_count; ++wall)
    if (!problem_.mesh.periodic(wall / 2)) targets.push_back(wall);
  for (const int target : targets) {
    for (int s = 0; s < int(counts_.size()); ++s) {
      const std::int64_t absorbed = std::exchange(ledger_since_observed_[plasma_.ledger().absorbed(s, target)], 0);
      row.push_back(absorbed == 0 ? 0
                                  : units.current() * problem_.species[s].particle.charge * double(absorbed) /
                                        double(step_ - observed_step_));
    }
  }
  for (int s = 0; s < int(counts_.size()) && problem_.writes_moments; ++s) {
    const Moments moments = plasma_.moments(s);
    for (const double variance : moments.variance) row.push_back(problem_.species[s].volts_per_variance * variance);
    for (const double drift : moments.drift) row.push_back(units.velocity() * drift);
  }
  observed_step_ = step_;
  return row;
}

}  // namespace tuisku
