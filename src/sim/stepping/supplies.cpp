#include "src/sim/stepping/supplies.hpp"

#include "src/sim/particles/profiles.hpp"

namespace tuisku {
namespace {

/// Of the n-th solve. Before the first, the circuits are uncharged at time zero.
double time_of_solve(std::int64_t n) { return std::max(0.0, double(n) + 0.5); }

}  // namespace

Supplies::Supplies(const Problem& problem, const Bodies& bodies, const Census& census, const Charging& charging)
    : problem_(problem), bodies_(bodies), census_(census), charging_(charging), sources_(bodies.circuit.sources()) {
  for (int wall = 0; wall < wall_count; ++wall) {
    const std::optional<Waveform>& drive = problem.walls.drives[wall];
    if (!drive) continue;
    sources_.push_back({wall, *drive, {}, {wall}});
    for (const SpeciesSetup& species : problem.species)
      wall_profiles_[wall].push_back(problem.walls.is_open(wall) ? profile_at_wall(species, problem.mesh, wall) : 1);
  }
  for (std::vector<double>* values : {&collected_, &last_, &before_last_, &charges_, &energies_, &times_})
    values->resize(sources_.size());
}

void Supplies::start() {
  for (std::size_t n = 0; n < sources_.size(); ++n)
    if (sources_[n].impedance) collected_[n] = charging_.charges()[bodies_.set.groups[sources_[n].target - wall_count]];
}

void Supplies::persist(Archive& archive) {
  archive.value("supplies.collected", collected_);
  archive.value("supplies.last", last_);
  archive.value("supplies.before_last", before_last_);
  archive.value("supplies.charges", charges_);
  archive.value("supplies.energies", energies_);
  archive.value("supplies.times", times_);
}

void Supplies::connect(double time, std::int64_t done, Electrodes& electrodes) const {
  // dq/dt = (q − q₁)/h + curve · ((q − q₁)/h − (q₁ − q₂)/k), from the parabola through the last three times.
  // At the start no charge has had time to flow, unless nothing else could balance the plasma's.
  const std::vector<int>& groups = bodies_.set.groups;
  const bool has_ground = problem_.mesh.grounded() || std::count(groups.begin(), groups.end(), ConductorSet::fixed) > 0;
  const double h = std::max(time - time_of_solve(done - 1), has_ground ? 1e-9 : 0.5),
               k = time_of_solve(done - 1) - time_of_solve(done - 2);
  const double curve = k > 0 ? h / (h + k) : 0;
  const Units& units = problem_.units;
  for (std::size_t n = 0; n < sources_.size(); ++n) {
    const std::optional<Impedance>& impedance = sources_[n].impedance;
    if (!impedance) continue;
    const double resistance = impedance->resistance * units.current();
    const double known = (1 + curve) / h * last_[n] + (k > 0 ? curve * (last_[n] - before_last_[n]) / k : 0);
    const double elastance = impedance->elastance * units.charge() + resistance * (1 + curve) / h;
    electrodes.elastances.push_back(elastance);
    electrodes.charges[bodies_.set.groups[sources_[n].target - wall_count]] += resistance * known / elastance;
  }
}

void Supplies::read_field(Step& step) {
  const Field& field = step.field;
  const std::int64_t done = step.number;
  const double start = time_of_solve(done - 1), end = time_of_solve(done);
  for (std::size_t n = 0; n < sources_.size(); ++n) {
    const Circuit::Source& source = sources_[n];
    double delivered = -collected_[n];
    for (const int target : source.fed)
      delivered += target < wall_count ? field.wall_charges[target] : field.conductor_charges[target - wall_count];
    // Without a resistor, the first charge flows in no time.
    if (done > 0 || (source.impedance && source.impedance->resistance > 0)) {
      charges_[n] += delivered - last_[n];
      energies_[n] += (delivered - last_[n]) * source.voltage((start + end) / 2 * problem_.units.time);
      times_[n] += end - start;
    }
    before_last_[n] = std::exchange(last_[n], delivered);
    if (!source.impedance) continue;
    const int group = bodies_.set.groups[source.target - wall_count];
    const double resistance = 1.5 * source.impedance->resistance * problem_.units.current();
    step.delivered[group] = delivered;
    step.coming[group] = (delivered - before_last_[n]) * resistance /
                         (resistance + source.impedance->elastance * problem_.units.charge());
  }
}

// What an open wall lets in is not counted wall by wall, so that is taken at its mean.
double Supplies::gained_by_wall(int wall, std::int64_t done) const {
  const Mesh& mesh = problem_.mesh;
  const int a = wall / 2;
  const double faces = double(mesh.cells[next_axis(a)]) * mesh.cells[previous_axis(a)],
               open = double(problem_.walls.is_open(wall));
  double charge = 0;
  for (int s = 0; s < int(problem_.species.size()) && problem_.walls.absorbs(wall); ++s) {
    const SpeciesSetup& species = problem_.species[s];
    charge +=
        species.absorbed_charge *
        (species.fluid ? faces * mesh.cell_volume() / mesh.h[a] *
                             (species.flux(problem_.drives_at(time_of_solve(done))[wall]).value - open)
                       : double(census_.gained(s, wall)) -
                             open * faces * entries_per_face(species.population, mesh, wall) * wall_profiles_[wall][s]);
  }
  return charge;
}

void Supplies::end_step(const Step& step) {
  for (std::size_t n = 0; n < sources_.size(); ++n)
    for (const int target : sources_[n].fed)
      collected_[n] +=
          target < wall_count ? gained_by_wall(target, step.number) : charging_.gained(target - wall_count);
}

void Supplies::observe(const Interval& /*interval*/, Observation& seen) {
  seen.circuit_currents.resize(conductor_target(int(bodies_.set.names.size())));
  seen.circuit_powers = seen.circuit_currents;
  for (std::size_t n = 0; n < sources_.size(); ++n) {
    const double time = std::exchange(times_[n], 0), to_rate = time > 0 ? problem_.units.current() / time : 0;
    seen.circuit_currents[sources_[n].target] = to_rate * std::exchange(charges_[n], 0);
    seen.circuit_powers[sources_[n].target] = to_rate * std::exchange(energies_[n], 0);
  }
}

}  // namespace tuisku
