#include "src/sim/diagnostics/snapshots.hpp"

#include <fmt/format.h>

#include "src/sim/magnets/magnets.hpp"

namespace tuisku {
namespace {

enum : int { potential, charge, first_species };

/// −∂φ along an axis, per cell: the mean of the gradients that particles feel along the edges on either side.
double field_at(const Block& block, const double* phi, const Int3& node, int axis) {
  const Mesh& mesh = block.mesh;
  if (mesh.flat(axis)) return 0;
  const int below = int(mesh.periodic(axis) || node[axis] > 0),
            above = int(mesh.periodic(axis) || node[axis] < mesh.cells[axis]);
  const double* here = phi + block.layout(node);
  const std::ptrdiff_t stride = block.layout.stride[axis];
  return (here[-below * stride] - here[above * stride]) / (below + above);
}

}  // namespace

Snapshots::Snapshots(const Domain& domain, const Settings& deck, const Problem& problem, const Bodies& bodies,
                     std::int64_t average_from)
    : domain_(domain),
      deck_(deck),
      problem_(problem),
      bodies_(bodies),
      average_from_(average_from),
      spectra_(domain.comm(), deck, problem) {
  std::vector<std::string> wanted;
  for (const SpeciesSettings& species : deck.species) wanted.push_back(species.name);
  for (const std::string& name : bodies_.set.names) wanted.push_back(name + "_surface");
  for (const std::string& name : spectra_.names()) wanted.push_back(name);
  for (std::size_t s = 0; s < deck.species.size() && problem.output.phases > 0; ++s)
    wanted.push_back(deck.species[s].name + "_energies");
  records_ = record_names(wanted);
  if (problem.output.phases > 0) cycle_.emplace(domain, deck, problem, records_.data());
  if (deck_.output.fields_every == 0) return;
  for (std::size_t n = 0; n < first_species + problem_.species.size(); ++n)
    quantities_.push_back({n < first_species ? Vector() : domain.field("tuisku::snapshots::number"),
                           domain.field("tuisku::snapshots::sum")});
  if (!problem.dielectrics.empty()) permittivity_ = domain.field("tuisku::snapshots::permittivity");
  since_file_ = {std::vector<double>(bodies_.set.points.size() * problem_.tallies()), 0};
  since_average_ = {since_file_.counts, average_from_};
}

// A sum for each quantity, each species' number as it is now, and one field on its way to the file.
int Snapshots::vectors(const Problem& problem) {
  const int species = int(problem.species.size());
  return (problem.output.fields ? first_species + 2 * species + 1 : 0) + CycleMeans::vectors(problem);
}

int Snapshots::sums(const Problem& problem) {
  return (problem.output.fields ? first_species + int(problem.species.size()) : 0) + CycleMeans::sums(problem);
}

void Snapshots::take_tally(Simulation& simulation) {
  const std::vector<double> counts = simulation.take_surface_tally();
  for (Tally* tally : {&since_file_, &since_average_})
    if (simulation.steps_done() > tally->since)
      std::transform(counts.begin(), counts.end(), tally->counts.begin(), tally->counts.begin(), std::plus<>());
}

void Snapshots::measure(int quantity, Simulation& simulation) {
  Vector& now = quantities_[quantity].now;
  if (quantity < first_species)
    now = quantity == potential ? simulation.latest_field().potential : simulation.node_charge();
  else if (std::exchange(quantities_[quantity].counted_at, simulation.steps_done()) != simulation.steps_done())
    simulation.number_at_nodes(quantity - first_species, now);
}

void Snapshots::begin_averages(const Simulation& simulation) {
  const std::int64_t step = simulation.steps_done();
  spectra_.begin(simulation);
  if (cycle_) cycle_->begin(simulation);
  average_from_ = step;
  since_average_ = {std::vector<double>(since_average_.counts.size()), step};
  for (Quantity& quantity : quantities_) {
    set_zero(quantity.sum);
    quantity.steps = 0;
  }
}

void Snapshots::follow_thinning(const Simulation& simulation) {
  for (double& count : since_file_.counts) count /= 2;
  if (simulation.steps_done() >= average_from_) begin_averages(simulation);
}

void Snapshots::sample(const Simulation& simulation) {
  const std::int64_t step = simulation.steps_done();
  if (!cycle_ || step < average_from_) return;
  const PhaseClock::Scope scope(domain_.comm().clock(), Phase::output, "tuisku::cycle");
  if (step == average_from_) cycle_->begin(simulation);
  cycle_->sample(simulation);
}

void Snapshots::record(Simulation& simulation, bool last) {
  const std::int64_t step = simulation.steps_done();
  if (deck_.output.fields_every > 0 && step == average_from_) take_tally(simulation);
  for (int n = 0; n < int(quantities_.size()) && step > average_from_; ++n) {
    measure(n, simulation);
    axpby(1, quantities_[n].now, 1, quantities_[n].sum);
    ++quantities_[n].steps;
  }
  write(simulation, last);
  if (step == average_from_ && !last) spectra_.begin(simulation);
}

void Snapshots::complete(Simulation& simulation) {
  if (!has_openpmd(domain_.comm(), deck_.output.directory, simulation.steps_done())) write(simulation, true);
}

void Snapshots::write(Simulation& simulation, bool last) {
  const std::int64_t step = simulation.steps_done();
  const auto due = [&](std::int64_t every) { return every > 0 && (last || step % every == 0); };
  const bool fields = due(deck_.output.fields_every), particles = due(deck_.output.particles_every);
  const bool impacts = !deck_.output.impacts.empty() && (fields || particles || last);
  const bool cycle = cycle_ && (fields || last);
  if (!fields && !particles && !impacts && !cycle) return;
  OpenPmdFile file(domain_.comm(), domain_.block(),
                   {step, deck_.in_si.time * problem_.units.time, deck_.in_si.length * problem_.origin,
                    deck_.in_si.length * problem_.units.length * problem_.mesh.h});
  if (fields) {
    for (int n = 0; n < int(quantities_.size()); ++n) measure(n, simulation);
    take_tally(simulation);
    add_meshes(file, simulation);
    add_media(file, simulation);
    add_surfaces(file, simulation);
    since_file_ = {std::vector<double>(since_file_.counts.size()), step};
  }
  if (particles) add_species(file, simulation);
  if (impacts) spectra_.write(file, records_.data() + deck_.species.size() + bodies_.set.names.size(), simulation);
  if (cycle) cycle_->write(file, records_.data() + records_.size() - deck_.species.size(), simulation);
  file.write(deck_.output.directory, deck_.output.collective);
}

void Snapshots::add_meshes(OpenPmdFile& file, const Simulation& simulation) const {
  const Block block = domain_.block();
  const double length = deck_.in_si.length * problem_.units.length, volume = std::pow(length, 3);
  for (int n = 0; n < int(quantities_.size()); ++n) {
    const Quantity& quantity = quantities_[n];
    // The averages are in every file, as NaN until they have a sample, since a reader lists what the first file has.
    const auto add = [&](OpenPmdFile::Record record, int components, double unit, auto value) {
      const auto times = [=](double factor) {
        return [=](const double* values, const Int3& node, int c) { return factor * value(values, node, c); };
      };
      file.mesh(record, components, &quantity.now, times(unit));
      record.name += "_average";
      record.more.insert({{"averagedFromStep", double(average_from_)}, {"averagedSteps", double(quantity.steps)}});
      file.mesh(record, components, quantity.steps > 0 ? &quantity.sum : nullptr, times(unit / double(quantity.steps)));
    };
    const auto per_volume = [=](const double* values, const Int3& node, int) {
      return values[block.layout(node)] / block.mesh.node_volume(node);
    };
    if (n == potential) {
      const double later = simulation.field_lead();
      add({"phi", dimension::potential, later}, 1, deck_.in_si.potential,
          [=](const double* values, const Int3& node, int) { return values[block.layout(node)]; });
      add({"E", dimension::electric_field, later}, 3, deck_.in_si.potential / length,
          [=](const double* values, const Int3& node, int a) {
            return field_at(block, values, node, a) / block.mesh.h[a];
          });
    } else if (n == charge) {
      add({"rho", dimension::charge_density, simulation.charge_lead()}, 1,
          deck_.in_si.charge * problem_.units.charge() / volume, per_volume);
    } else {
      const int s = n - first_species;
      const double later = problem_.species[s].fluid ? simulation.field_lead() : 0.5;
      add({records_[s] + "_density", dimension::density, later, {{"deckName", deck_.species[s].name}}}, 1,
          deck_.in_si.number * problem_.species[s].weight / volume, per_volume);
    }
  }
}

void Snapshots::add_media(OpenPmdFile& file, const Simulation& simulation) const {
  const Block block = domain_.block();
  const SiScale& si = deck_.in_si;
  if (problem_.applied_field)
    file.mesh({"B", dimension::magnetic_field}, 3, &simulation.permittivity(),
              [&](const double*, const Int3& node, int a) {
                return si.potential * si.time / (si.length * si.length) * applied_field_at(problem_, node)[a];
              });
  const std::optional<Dielectrics>& dielectrics = simulation.dielectrics();
  if (!dielectrics) return;
  const double density = si.charge * problem_.units.charge() / std::pow(si.length * problem_.units.length, 3);
  file.mesh({"dielectric_rho", dimension::charge_density, 0.5}, 1, &dielectrics->charge(),
            [=](const double* values, const Int3& node, int) {
              return density * values[block.layout(node)] / block.mesh.node_volume(node);
            });
  cells_to_nodes(block, simulation.permittivity(), permittivity_);
  domain_.sum(permittivity_);
  file.mesh({"permittivity", dimension::none}, 1, &permittivity_, [=](const double* values, const Int3& node, int) {
    return values[block.layout(node)] * block.mesh.cell_volume() / block.mesh.node_volume(node);
  });
}

void Snapshots::add_surfaces(OpenPmdFile& file, const Simulation& simulation) const {
  const std::vector<NumberedPoint>& points = bodies_.set.points;
  const std::vector<double> charges = simulation.surface_charges();
  const std::size_t species = problem_.species.size();
  const double coulombs = deck_.in_si.charge * problem_.units.charge(),
               seconds = deck_.in_si.time * problem_.units.time;
  const std::optional<Coatings>& coatings = simulation.coatings();
  const std::vector<double> drops = coatings ? coatings->drops() : std::vector<double>(2 * points.size());
  std::vector<double> potentials = simulation.latest_field().conductor_potentials;
  potentials.resize(bodies_.set.names.size(), std::nan(""));  // an old checkpoint has none
  std::size_t end = 0;
  for (int conductor = 0; conductor < int(bodies_.set.names.size()); ++conductor) {
    const std::size_t first = end;
    std::vector<Real3> positions;
    for (; end < points.size() && points[end].conductor == conductor; ++end)
      positions.push_back(problem_.mesh.wrapped(points[end].x));

    std::vector<std::pair<OpenPmdFile::Record, std::vector<double>>> records;
    const auto add = [&](const OpenPmdFile::Record& record, auto value) {
      std::vector<double>& column = records.emplace_back(record, std::vector<double>()).second;
      for (std::size_t n = first; n < end; ++n) column.push_back(value(n));
    };
    add({"area", dimension::area},
        [&](std::size_t n) { return points[n].area * std::pow(deck_.in_si.length * problem_.units.length, 2); });
    add({"charge", dimension::charge, simulation.field_lead()}, [&](std::size_t n) { return coulombs * charges[n]; });
    const auto volts = [&](std::size_t face) {
      const double motional = bodies_.motion.empty() ? 0 : bodies_.motion[conductor](points[face % points.size()].x);
      return deck_.in_si.potential * (potentials[conductor] + motional + drops[face]);
    };
    add({"potential", dimension::potential, simulation.field_lead()}, volts);
    if (deck_.conductors[conductor].coating) {
      add({"back_potential", dimension::potential, simulation.field_lead()},
          [&](std::size_t n) { return points[n].faces[1] > 0 ? volts(points.size() + n) : std::nan(""); });
      for (int a = 0; a < 3; ++a)
        add({std::string("normal_") + "xyz"[a], dimension::none}, [&](std::size_t n) { return points[n].front[a]; });
    }
    for (std::size_t list = 0; list < std::size_t(problem_.tallies()); ++list) {
      const std::size_t s = list % species;
      if (list != s && !deck_.emits(conductor_target(conductor), int(s))) continue;
      const std::string name = (list == s ? "current_" : "emitted_") + records_[s];
      for (const Tally* tally : {&since_file_, &since_average_}) {
        const auto steps = double(simulation.steps_done() - tally->since);
        const double amperes = steps > 0 ? coulombs * problem_.species[s].absorbed_charge /
                                               (steps * seconds * double(problem_.lattice.copies()))
                                         : std::nan("");
        add({(tally == &since_file_ ? "" : "average_") + name,
             dimension::current,
             0,
             {{"averagedFromStep", double(tally->since)}}},
            [&](std::size_t n) { return amperes * tally->counts[list * points.size() + n]; });
      }
    }
    file.points(records_[species + conductor], bodies_.set.names[conductor], positions, records);
  }
}

void Snapshots::add_species(OpenPmdFile& file, const Simulation& simulation) const {
  const std::int64_t stride = deck_.output.particle_stride;
  for (int s = 0; s < int(problem_.species.size()); ++s) {
    const SpeciesSettings& species = deck_.species[s];
    if (species.boltzmann) continue;
    file.particles({records_[s], species.name, si_constants.elementary_charge * species.charge_number,
                    si_constants.electron_mass * species.mass_ratio,
                    deck_.in_si.number * problem_.species[s].weight * double(stride),
                    problem_.units.velocity() / species.speedup * deck_.in_si.length / deck_.in_si.time},
                   ParticleList(simulation.plasma().store(), s, stride));
  }
}

void Snapshots::persist(Archive& archive, Simulation& simulation) {
  spectra_.persist(archive, simulation);
  if (archive.reading() && average_from_ == simulation.steps_done()) spectra_.begin(simulation);
  if (cycle_) cycle_->persist(archive, simulation);
  if (deck_.output.fields_every == 0) return;
  const std::int64_t step = simulation.steps_done();
  const auto persist_counts = [&](const std::string& name, Tally& tally) {
    return archive.lists(name, problem_.tallies(), bodies_.own_points(domain_.comm()), tally.counts);
  };
  if (!archive.reading()) take_tally(simulation);
  if (!persist_counts("landings.since_file", since_file_) || !archive.value("landings.since_file", since_file_.since))
    since_file_.since = step;

  if (archive.reading() && average_from_ >= step) return;
  std::int64_t begun = average_from_;
  const bool under_way = archive.value("average_from", begun) && begun < step;
  if (archive.reading()) {
    average_from_ = under_way ? begun : step;
    since_average_.since = average_from_;
  }
  if (!under_way) return;
  if (!persist_counts("landings.since_average", since_average_)) since_average_.since = step;
  for (std::size_t n = 0; n < quantities_.size(); ++n) {
    archive.value(fmt::format("sum.{}", n), quantities_[n].steps);
    archive.nodes(fmt::format("sum.{}", n), quantities_[n].sum);
  }
  domain_.fill(quantities_[potential].sum);
}

}  // namespace tuisku
