#include "src/sim/sheaths.hpp"

namespace tuisku {
namespace {

/// Steps that the mean remembers. Orbits in one step's own field would heat the plasma with its noise: at 10 Debye
/// lengths a cell, a repelled current is then four times too large.
constexpr std::int64_t memory = 12;

/// In cells a step. A slower species is as well served by the step's one kick.
constexpr double least_speed = 0.1;

double largest(const Real3& x) { return std::max({std::abs(x[0]), std::abs(x[1]), std::abs(x[2])}); }

bool needs_orbits(const Population& population, const Mesh& mesh) {
  return std::max(largest(population.thermal_speed * mesh.inverse_h()),
                  largest(population.drift * mesh.inverse_h()) / 3) > least_speed;
}

}  // namespace

Sheath plan_sheath(const Problem& problem, bool has_conductors) {
  const Mesh& mesh = problem.mesh;
  Sheath sheath;
  bool any = has_conductors;
  for (int wall = 0; wall < wall_count; ++wall) {
    sheath.on_wall[wall] = problem.has_sheath(wall);
    any = any || sheath.on_wall[wall];
  }
  if (!any || problem.species.empty()) return {};
  const double edge = std::max(1.0, largest(mesh.h * mesh.active()));
  sheath.depth = std::clamp(1.5 * edge + 2 * problem.debye_length, 2 * edge, 4 * edge);
  double cells = 0;
  for (const SpeciesSetup& species : problem.species)
    cells = std::max(cells, 6 * largest(species.population.thermal_speed * mesh.inverse_h()) +
                                largest(species.population.drift * mesh.inverse_h()));
  sheath.reach = int(std::clamp(cells + 2, 2.0, 12.0));
  return sheath;
}

Box sheath_nodes(const Mesh& mesh, Box cells, int reach) {
  if (cells.empty()) return {};
  for (int a = 0; a < 3; ++a) {
    if (a > 0 && mesh.flat(a)) continue;  // a single layer, as in a Block
    const int margin = mesh.flat(a) ? 0 : reach;
    cells.low[a] -= mesh.periodic(a) ? margin : std::min(margin, cells.low[a]);
    cells.high[a] += 1 + (mesh.periodic(a) ? margin : std::min(margin, mesh.cells[a] - cells.high[a]));
  }
  return cells;
}

Sheaths::Sheaths(const Domain& domain, const Problem& problem, const Scene& scene, int conductors)
    : domain_(domain), sheath_(plan_sheath(problem, conductors > 0)) {
  if (!sheath_.exists()) return;
  const Mesh& mesh = problem.mesh;
  const Box nodes = sheath_nodes(mesh, domain.block().cells, sheath_.reach);
  sheath_.layout = Layout::of(nodes);
  halo_.emplace(domain.comm(), domain.partition().links(sheath_.layout, nodes));
  sheath_.potential = zeros<double>("tuisku::sheath::potential", nodes.size());
  sheath_.mean_potential = zeros<double>("tuisku::sheath::mean_potential", nodes.size());
  mean_ = domain.field("tuisku::sheath::mean");

  sheath_.clearance = allocate<double>("tuisku::sheath::clearance", nodes.size());
  // Past this, no move within a tile and few others come near a sheath.
  measure_clearance(sheath_, scene, sheath_.depth + (sheath_.reach + 4) * norm(mesh.h * mesh.active()));

  std::vector<int> orbits;
  for (const SpeciesSetup& species : problem.species) orbits.push_back(int(needs_orbits(species.population, mesh)));
  sheath_.orbits = to_device("tuisku::sheath::orbits", orbits);
  potentials_.assign(problem.wall_potentials.begin(), problem.wall_potentials.end());
  potentials_.resize(conductor_target(conductors));
  sheath_.potentials = to_device("tuisku::sheath::potentials", potentials_);
}

void Sheaths::update(const Vector& potential, const std::vector<double>& conductor_potentials) {
  if (!halo_) return;
  samples_ = std::min(samples_ + 1, memory);
  axpby(1 / double(samples_), potential, 1 - 1 / double(samples_), mean_);
  halo_->fill(potential, sheath_.potential);
  halo_->fill(mean_, sheath_.mean_potential);
  if (conductor_potentials.empty()) return;
  std::copy(conductor_potentials.begin(), conductor_potentials.end(), potentials_.begin() + wall_count);
  copy_to_device(sheath_.potentials, potentials_);
}

void Sheaths::persist(Archive& archive) {
  if (!halo_) return;
  archive.value("sheath.samples", samples_);
  archive.nodes("sheath.mean_phi", mean_);
  if (archive.reading()) halo_->fill(mean_, sheath_.mean_potential);
}

const Vector& Sheaths::mean_potential() const {
  if (halo_) domain_.fill(mean_);
  return mean_;
}

}  // namespace tuisku
