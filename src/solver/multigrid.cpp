#include "src/solver/multigrid.hpp"

#include "src/solver/coarsening.hpp"

namespace tuisku {
namespace {

/// Narrower blocks would spend their time on messages, so coarse levels gather onto fewer ranks.
constexpr int least_block_width = 8;

LevelSystem make_system(const Block& block) {
  return {block, zeros<float>("tuisku::multigrid::permittivity", block.layout.size()),
          zeros<float>("tuisku::multigrid::b", block.layout.size())};
}

}  // namespace

Multigrid::Level::Level(const Communicator& comm, const Partition& partition)
    : system(make_system(partition.block(comm.rank()))),
      x(zeros<float>("tuisku::multigrid::x", system.b.size())),
      y(zeros<float>("tuisku::multigrid::y", system.b.size())),
      r(zeros<float>("tuisku::multigrid::r", system.b.size())),
      halo(comm, partition.links(system.block.layout, system.block.layout.box, system.block.owned)),
      weights(smoother_weights(partition.mesh())) {}

Multigrid::Multigrid(const Domain& domain) {
  levels_.emplace_back(domain.comm(), domain.partition());
  while (const std::optional<Mesh> mesh = coarser_mesh(levels_.back().system.block.mesh)) {
    const Partition partition(*mesh, domain.partition().parts(), least_block_width);
    transfers_.emplace_back(domain.comm(), levels_.back().system.block, partition);
    levels_.emplace_back(domain.comm(), partition);
  }
}

void Multigrid::set_plasma(double weight, const Vector& strength) const {
  set_permittivity(levels_[0].system.block, weight, strength, levels_[0].system.permittivity);
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    const Array<float>& permittivity = levels_[depth].system.permittivity;
    if (depth > 0) transfers_[depth - 1].average(levels_[depth - 1].system.permittivity, permittivity);
    levels_[depth].halo.fill(permittivity, permittivity);
  }
}

void Multigrid::cycle(const Vector& charge, double magnitude, const Vector& potential) const {
  const Level& finest = levels_[0];
  convert(1 / magnitude, charge, finest.system.b);
  descend(0);
  finest.halo.fill(finest.x, finest.x);
  convert(magnitude, finest.x, potential);
}

void Multigrid::descend(std::size_t depth) const {
  const auto& [system, x, y, r, halo, weights] = levels_[depth];
  first_sweep(system, weights[0], y);
  halo.fill(y, y);
  sweep(system, weights[1], y, x);
  if (depth == transfers_.size()) return;

  halo.fill(x, x);
  residual(system, x, r);
  transfers_[depth].restrict(r, levels_[depth + 1].system.b);
  descend(depth + 1);
  transfers_[depth].interpolate_and_add(levels_[depth + 1].x, x);

  sweep(system, weights[1], x, y);
  halo.fill(y, y);
  sweep(system, weights[0], y, x);
}

}  // namespace tuisku
