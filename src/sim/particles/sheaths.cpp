#include "src/sim/particles/sheaths.hpp"

#include "physics/tuned.hpp"

namespace tuisku {
namespace {

/// The nodes that a sheath's arrays cover, around a rank's cells.
Box sheath_nodes(const Problem& problem, Box cells) {
  if (cells.empty()) return {};
  const Mesh& mesh = problem.mesh;
  const double for_wires = problem.has_wires ? WireFields::margin * mesh.longest_edge() : 0;
  for (int a = 0; a < 3; ++a) {
    if (a > 0 && mesh.flat(a)) continue;  // a single layer, as in a Block
    const int margin = mesh.flat(a) ? 0 : problem.numerics.sheath.reach + int(std::ceil(for_wires / mesh.h[a]));
    cells.low[a] -= mesh.periodic(a) ? margin : std::min(margin, cells.low[a]);
    cells.high[a] += 1 + (mesh.periodic(a) ? margin : std::min(margin, mesh.cells[a] - cells.high[a]));
  }
  return cells;
}

}  // namespace

Sheaths::Sheaths(const Domain& domain, const Problem& problem, const Bodies& bodies, const Scene& scene)
    : domain_(domain), driven_(problem.walls.driven()) {
  const SheathPlan& plan = problem.numerics.sheath;
  sheath_ = {{}, plan.reach, plan.depth, plan.on_wall};
  if (!sheath_.exists()) return;
  const Mesh& mesh = problem.mesh;
  const Box nodes = sheath_nodes(problem, domain.block().cells);
  sheath_.layout = Layout::of(nodes);
  halo_.emplace(domain.comm(), links_of(domain.partition().pieces(nodes), sheath_.layout));
  sheath_.potential = zeros<double>("tuisku::sheath::potential", nodes.size());
  sheath_.mean_potential = zeros<double>("tuisku::sheath::mean_potential", nodes.size());
  if (!problem.coatings.empty()) faces_ = find_faces(domain, problem, bodies, sheath_.layout, sheath_.reach);
  sheath_.faces = faces_.view;
  if (!bodies.wires.empty() && !nodes.empty()) sheath_.wires = wires_.emplace(problem, bodies, sheath_.layout).view();
  if (!bodies.motion.empty()) {
    std::vector<MotionalPotential> motion = bodies.motion;
    motion.resize(motion.size() + problem.dielectrics.size());
    motion_ = to_device("tuisku::sheath::motion", motion);
    sheath_.motion = pointer(motion_);
  }
  mean_ = domain.field("tuisku::sheath::mean");

  sheath_.clearance = allocate<double>("tuisku::sheath::clearance", nodes.size());
  // Past this, no move within a tile and few others come near a sheath.
  measure_clearance(sheath_, scene, sheath_.depth + (sheath_.reach + 4) * norm(mesh.h * mesh.active()));

  sheath_.orbits = to_device("tuisku::sheath::orbits", plan.orbits);
  of_walls_.assign(problem.walls.potentials.begin(), problem.walls.potentials.end());
  const int conductors = int(bodies.set.names.size());
  mean_potentials_ = zeros<double>("tuisku::sheath::mean_potentials", conductors);
  promptness_ = plan.promptness;
  sheath_.potentials =
      zeros<double>("tuisku::sheath::potentials", conductor_target(conductors) + problem.dielectrics.size());
  upload(of_walls_, slice(sheath_.potentials, 0, wall_count));
}

double Sheaths::bytes_for(const Problem& problem, const Box& cells) {
  if (!problem.numerics.sheath.exists()) return 0;
  constexpr double arrays = 3 * sizeof(double), halo_plan = 6 * sizeof(int);
  return (arrays + halo_plan + (problem.has_wires ? sizeof(int) : 0)) * double(sheath_nodes(problem, cells).size()) +
         sizeof(double) * double(Block::stored_nodes(problem.mesh, cells).size());
}

void Sheaths::update(const Vector& potential, const Vector& conductor_potentials,
                     const std::array<double, wall_count>& drives) {
  if (!halo_) return;
  samples_ = std::min(samples_ + 1, std::int64_t(tuned::steady_steps));
  const double weight = 1 / double(samples_);
  axpby(weight, potential, 1 - weight, mean_);
  halo_->fill(potential, sheath_.potential);
  halo_->fill(mean_, sheath_.mean_potential);
  axpby(1 - promptness_, sheath_.mean_potential, promptness_, sheath_.potential);

  const Vector of_conductors = slice(sheath_.potentials, wall_count, conductor_potentials.size());
  axpby(weight, conductor_potentials, 1 - weight, slice(mean_potentials_, 0, of_conductors.size()));
  scale(promptness_, conductor_potentials, of_conductors);
  axpby(1 - promptness_, mean_potentials_, 1, of_conductors);
  if (wires_) wires_->update(sheath_.mean_potential, mean_potentials_);
  if (driven_ == decltype(driven_){}) return;
  for (int wall = 0; wall < wall_count; ++wall) {
    if (!driven_[wall]) continue;
    mean_drives_[wall] += weight * (drives[wall] - mean_drives_[wall]);
    of_walls_[wall] = promptness_ * drives[wall] + (1 - promptness_) * mean_drives_[wall];
  }
  upload(of_walls_, slice(sheath_.potentials, 0, wall_count));
}

void Sheaths::persist(Archive& archive) {
  if (!halo_) return;
  archive.value("sheath.samples", samples_);
  std::vector<double> means = to_host(mean_potentials_);
  archive.value("sheath.mean_potentials", means);
  copy_to_device(mean_potentials_, means);
  archive.value("sheath.mean_drives", mean_drives_);
  archive.nodes("sheath.mean_phi", mean_);
  if (!archive.reading()) return;
  halo_->fill(mean_, sheath_.mean_potential);
  if (wires_) wires_->update(sheath_.mean_potential, mean_potentials_);
}

const Vector& Sheaths::mean_potential() const {
  if (halo_) domain_.fill(mean_);
  return mean_;
}

}  // namespace tuisku
