#include "src/sim/diagnostics/snapshots.hpp"

#include <fmt/format.h>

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

Snapshots::Snapshots(const Domain& domain, const Plan& plan)
    : domain_(domain),
      plan_(plan),
      fields_every_(plan.deck.values["output"]["fields_every"]),
      particles_every_(plan.deck.values["output"]["particles_every"]),
      history_every_(plan.deck.values["output"]["history_every"]),
      average_from_(plan.deck.values["time"]["average_from"]),
      si_(si_scale_of(plan.deck.values)),
      names_(keys_of(plan.deck.values["species"])) {
  std::vector<std::string> wanted = names_;
  for (const std::string& name : plan.bodies.set.names) wanted.push_back(names_.emplace_back(name) + "_surface");
  records_ = record_names(wanted);
  if (fields_every_ == 0) return;
  for (std::size_t n = 0; n < first_species + plan.problem.species.size(); ++n)
    quantities_.push_back({n < first_species ? Vector() : domain.field("tuisku::snapshots::number"),
                           domain.field("tuisku::snapshots::sum")});
  since_file_ = {std::vector<double>(plan.bodies.set.points.size() * plan.problem.species.size()), 0};
  since_average_ = {since_file_.counts, average_from_};
}

void Snapshots::take_landings(Simulation& simulation) {
  const std::vector<double> counts = simulation.plasma().take_landings();
  for (Tally* tally : {&since_file_, &since_average_})
    if (simulation.steps_done() > tally->since)
      std::transform(counts.begin(), counts.end(), tally->counts.begin(), tally->counts.begin(), std::plus<>());
}

void Snapshots::measure(int quantity, Simulation& simulation) {
  Vector& now = quantities_[quantity].now;
  if (quantity < first_species)
    now = quantity == potential ? simulation.latest_field().potential : simulation.node_charge();
  else if (std::exchange(quantities_[quantity].counted_at, simulation.steps_done()) != simulation.steps_done())
    simulation.plasma().number_at_nodes(quantity - first_species, now);
}

void Snapshots::record(Simulation& simulation) {
  const std::int64_t step = simulation.steps_done();
  if (fields_every_ > 0 && step == average_from_) take_landings(simulation);
  for (int n = 0; n < int(quantities_.size()) && step > average_from_; ++n) {
    // A density costs a pass over the particles, so it is sampled only as often as the history is.
    const std::int64_t interval = n < first_species ? 1 : history_every_;
    if (step % interval != 0) continue;
    measure(n, simulation);
    axpby(double(interval), quantities_[n].now, 1, quantities_[n].sum);
    quantities_[n].steps += interval;
  }
  write(simulation);
}

void Snapshots::complete(Simulation& simulation) {
  const std::int64_t step = simulation.steps_done();
  if (step == plan_.problem.steps && !has_openpmd(domain_.comm(), plan_.directory(), step)) write(simulation);
}

void Snapshots::write(Simulation& simulation) {
  const std::int64_t step = simulation.steps_done();
  const bool fields = due(fields_every_, step), particles = due(particles_every_, step);
  if (!fields && !particles) return;
  const Problem& problem = plan_.problem;
  OpenPmdFile file(domain_.comm(), domain_.block(),
                   {step, si_.time * problem.units.time, si_.length * problem.origin,
                    si_.length * problem.units.length * problem.mesh.h});
  if (fields) {
    for (int n = 0; n < int(quantities_.size()); ++n) measure(n, simulation);
    take_landings(simulation);
    add_meshes(file, step);
    add_surfaces(file, simulation);
    since_file_ = {std::vector<double>(since_file_.counts.size()), step};
  }
  if (particles) add_species(file, simulation);
  file.write(plan_.directory(), plan_.deck.values["output"]["collective"]);
}

void Snapshots::add_meshes(OpenPmdFile& file, std::int64_t step) const {
  const Problem& problem = plan_.problem;
  const Block block = domain_.block();
  const double length = si_.length * problem.units.length, volume = std::pow(length, 3);
  const bool implicit = problem.scheme.implicit;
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
      const double later = field_time(step);
      add({"phi", dimension::potential, later}, 1, si_.potential,
          [=](const double* values, const Int3& node, int) { return values[block.layout(node)]; });
      add({"E", dimension::electric_field, later}, 3, si_.potential / length,
          [=](const double* values, const Int3& node, int a) {
            return field_at(block, values, node, a) / block.mesh.h[a];
          });
    } else if (n == charge) {
      add({"rho", dimension::charge_density, implicit ? 0 : 0.5}, 1, si_.charge * problem.units.charge() / volume,
          per_volume);
    } else {
      const int s = n - first_species;
      add({records_[s] + "_density", dimension::density, 0.5, {{"deckName", names_[s]}}}, 1,
          si_.number * problem.species[s].weight / volume, per_volume);
    }
  }
}

void Snapshots::add_surfaces(OpenPmdFile& file, const Simulation& simulation) const {
  const Problem& problem = plan_.problem;
  const std::vector<SurfacePoint>& points = plan_.bodies.set.points;
  const std::vector<double> charges = simulation.surface_charges();
  const std::size_t species = problem.species.size();
  const double coulombs = si_.charge * problem.units.charge(), seconds = si_.time * problem.units.time;
  for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
    const int conductor = points[first].conductor;
    std::vector<Real3> positions;
    for (; end < points.size() && points[end].conductor == conductor; ++end)
      positions.push_back(problem.mesh.wrapped(points[end].x));

    std::vector<std::pair<OpenPmdFile::Record, std::vector<double>>> records;
    const auto add = [&](const OpenPmdFile::Record& record, auto value) {
      std::vector<double>& column = records.emplace_back(record, std::vector<double>()).second;
      for (std::size_t n = first; n < end; ++n) column.push_back(value(n));
    };
    add({"area", dimension::area},
        [&](std::size_t n) { return points[n].area * std::pow(si_.length * problem.units.length, 2); });
    add({"charge", dimension::charge, field_time(simulation.steps_done())},
        [&](std::size_t n) { return coulombs * charges[n]; });
    for (std::size_t s = 0; s < species; ++s) {
      for (const Tally* tally : {&since_file_, &since_average_}) {
        const auto steps = double(simulation.steps_done() - tally->since);
        const double amperes = steps > 0 ? coulombs * problem.species[s].particle.charge /
                                               (steps * seconds * double(problem.lattice.copies()))
                                         : std::nan("");
        add({(tally == &since_file_ ? "current_" : "average_current_") + records_[s],
             dimension::current,
             0,
             {{"averagedFromStep", double(tally->since)}}},
            [&](std::size_t n) { return amperes * tally->counts[s * points.size() + n]; });
      }
    }
    file.points(records_[species + conductor], names_[species + conductor], positions, records);
  }
}

void Snapshots::add_species(OpenPmdFile& file, const Simulation& simulation) const {
  const Json& deck = plan_.deck.values;
  const std::int64_t stride = deck["output"]["particle_stride"];
  for (int s = 0; s < int(plan_.problem.species.size()); ++s) {
    const Json& species = deck["species"][names_[s]];
    file.particles({records_[s], names_[s], si_constants.elementary_charge * species["charge"].get<double>(),
                    si_constants.electron_mass * species["mass"].get<double>(),
                    si_.number * plan_.problem.species[s].weight * double(stride),
                    plan_.problem.units.velocity() * si_.length / si_.time},
                   ParticleList(simulation.plasma().store(), s, stride));
  }
}

void Snapshots::persist(Archive& archive, Simulation& simulation) {
  if (fields_every_ == 0) return;
  const std::int64_t step = simulation.steps_done();
  if (!archive.reading()) take_landings(simulation);
  if (!archive.common("landings.since_file", since_file_.counts) ||
      !archive.value("landings.since_file", since_file_.since))
    since_file_.since = step;

  if (archive.reading() && average_from_ >= step) return;
  std::int64_t begun = average_from_;
  const bool under_way = archive.value("average_from", begun) && begun < step;
  if (archive.reading()) since_average_.since = average_from_ = under_way ? begun : step;
  if (!under_way) return;
  if (!archive.common("landings.since_average", since_average_.counts)) since_average_.since = step;
  for (std::size_t n = 0; n < quantities_.size(); ++n) {
    archive.value(fmt::format("sum.{}", n), quantities_[n].steps);
    archive.nodes(fmt::format("sum.{}", n), quantities_[n].sum);
  }
  domain_.fill(quantities_[potential].sum);
}

}  // namespace tuisku
