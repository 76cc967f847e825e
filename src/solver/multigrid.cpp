#include "src/solver/multigrid.hpp"

#include "src/solver/coarsening.hpp"

namespace tuisku {
namespace {

/// Narrower blocks would spend their time on messages, so coarse levels gather onto fewer ranks.
constexpr int least_block_width = 8;

/// A block of 16³ cells, with its halo, takes a team of a GPU about as long as a launch takes.
constexpr int most_small_nodes = 8000;

LevelSystem make_system(const Block& block) {
  return {block, zeros<float>("tuisku::multigrid::permittivity", block.layout.size()),
          zeros<float>("tuisku::multigrid::b", block.layout.size())};
}

}  // namespace

std::vector<Partition> multigrid_levels(const Partition& finest) {
  std::vector<Partition> levels{finest};
  while (const std::optional<Mesh> mesh = coarser_mesh(levels.back().mesh()))
    levels.push_back(Partition::even(*mesh, finest.parts(), least_block_width));
  return levels;
}

Multigrid::Level::Level(const Communicator& comm, const Partition& partition)
    : system(make_system(partition.block(comm.rank()))),
      anchored_system(system),
      x(zeros<float>("tuisku::multigrid::x", system.b.size())),
      y(zeros<float>("tuisku::multigrid::y", system.b.size())),
      r(zeros<float>("tuisku::multigrid::r", system.b.size())),
      halo(comm, partition.links(system.block.layout, system.block.layout.box, system.block.owned)),
      weights(smoother_weights(partition.mesh())),
      parts(Overlap::of(system.block, system.block.unknown)),
      small(partition.block(0).cells.extent() == partition.mesh().cells &&
            partition.block(0).layout.size() <= most_small_nodes) {}

template <class Work>
void Multigrid::Level::with_halo(const Array<float>& in, Batch* batch, Work work) const {
  halo.start_fill(in, in, batch);
  work(parts.inner);
  halo.finish_fill(in);
  work(parts.rim);
}

Multigrid::Multigrid(const Domain& domain) {
  for (const Partition& partition : multigrid_levels(domain.partition())) {
    if (!levels_.empty()) transfers_.emplace_back(domain.comm(), levels_.back().system.block, partition);
    levels_.emplace_back(domain.comm(), partition);
  }
  if (first_small() == levels_.size()) return;
  spread_permittivity(first_small(), &small_permittivities_);
  descend(first_small(), false, &small_cycle_);
  small_permittivities_.seal();
  small_cycle_.seal();
}

double Multigrid::bytes_per_node(const Mesh& mesh, bool with_anchors) {
  constexpr int of_level = 5, of_transfer_and_halo = 2;
  const double levels = 1 / (1 - std::pow(0.5, std::max(1, mesh.dimensions())));
  return levels * (of_level + of_transfer_and_halo + int(with_anchors)) * sizeof(float);
}

std::size_t Multigrid::first_small() const {
  return std::find_if(levels_.begin(), levels_.end(), [](const Level& level) { return level.small; }) - levels_.begin();
}

void Multigrid::anchor(const Vector& diagonal) {
  const std::vector<double> finest = to_host(diagonal);
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    LevelSystem& system = levels_[depth].anchored_system;
    system.anchors = zeros<float>("tuisku::multigrid::anchors", system.b.size());
    if (depth == 0)
      copy_to_device(system.anchors, std::vector<float>(finest.begin(), finest.end()));
    else
      transfers_[depth - 1].restrict(levels_[depth - 1].anchored_system.anchors, system.anchors);
  }
  anchored_ = true;
  if (first_small() == levels_.size()) return;
  descend(first_small(), true, &small_anchored_cycle_);
  small_anchored_cycle_.seal();
}

void Multigrid::set_plasma(double weight, const Vector& strength) const {
  set_permittivity(levels_[0].system.block, weight, strength, levels_[0].system.permittivity);
  spread_permittivity(0, nullptr);
}

void Multigrid::spread_permittivity(std::size_t depth, Batch* batch) const {
  const Level& level = levels_[depth];
  if (level.small && batch == nullptr) return small_permittivities_.run("tuisku::multigrid::small_permittivities");
  level.halo.fill(level.system.permittivity, level.system.permittivity, batch);
  if (depth == transfers_.size()) return;
  transfers_[depth].average(level.system.permittivity, levels_[depth + 1].system.permittivity, batch);
  spread_permittivity(depth + 1, batch);
}

void Multigrid::cycle(const Vector& charge, double magnitude, const Vector& potential, bool with_anchors) const {
  cycle_in_place(charge, magnitude, with_anchors);
  fill_solution();
  convert(magnitude, solution(), potential);
}

void Multigrid::cycle_in_place(const Vector& charge, double magnitude, bool with_anchors) const {
  const Level& finest = levels_[0];
  first_sweep(1 / magnitude, charge, finest.system_for(with_anchors), finest.weights[0], finest.y);
  descend(0, with_anchors, nullptr);
}

void Multigrid::descend(std::size_t depth, bool with_anchors, Batch* batch) const {
  const Level& level = levels_[depth];
  if (level.small && batch == nullptr)
    return (with_anchors ? small_anchored_cycle_ : small_cycle_).run("tuisku::multigrid::small_levels");
  const LevelSystem& system = level.system_for(with_anchors);
  const Array<float>&x = level.x, &y = level.y;
  level.with_halo(y, batch, [&](const Region& part) { sweep(system, part, level.weights[1], y, x, batch); });
  if (depth == transfers_.size()) return;
  level.with_halo(x, batch, [&](const Region& part) { residual(system, part, x, level.r, batch); });

  const Level& coarse = levels_[depth + 1];
  transfers_[depth].restrict(level.r, coarse.system.b, batch);
  first_sweep(coarse.system_for(with_anchors), coarse.weights[0], coarse.y, batch);
  descend(depth + 1, with_anchors, batch);
  transfers_[depth].interpolate_and_add(coarse.x, x, batch);

  sweep(system, system.block.unknown, level.weights[1], x, y, batch);
  level.with_halo(y, batch, [&](const Region& part) { sweep(system, part, level.weights[0], y, x, batch); });
}

}  // namespace tuisku
