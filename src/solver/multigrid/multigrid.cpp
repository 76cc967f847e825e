#include "src/solver/multigrid/multigrid.hpp"

#include "kernels/grid/box_copy.hpp"
#include "src/solver/multigrid/coarsening.hpp"

namespace tuisku {
namespace {

/// A block of 16³ cells, with its halo, takes a team of a GPU about as long as a launch takes.
constexpr int most_small_nodes = 8000;

LevelSystem make_system(const Block& block) {
  return {block, zeros<float>("tuisku::multigrid::permittivity", block.layout.size()),
          zeros<float>("tuisku::multigrid::b", block.layout.size())};
}

Box common_part(Box box, const Box& other) {
  for (int a = 0; a < 3; ++a) {
    box.low[a] = std::max(box.low[a], other.low[a]);
    box.high[a] = std::min(box.high[a], other.high[a]);
  }
  return box;
}

}  // namespace

Multigrid::Level::Level(const LevelPlan& plan, int rank)
    : system(make_system(plan.window(rank))),
      anchored_system(system),
      x(zeros<float>("tuisku::multigrid::x", system.b.size())),
      y(zeros<float>("tuisku::multigrid::y", system.b.size())),
      r(zeros<float>("tuisku::multigrid::r", system.b.size())),
      wraps(Communicator(MPI_COMM_SELF), links_of(plan.wraps(rank), system.block.layout)),
      weights(smoother_weights(plan.mesh())),
      swept{plan.unknowns(rank, 0), plan.unknowns(rank, 1), plan.unknowns(rank, 2)},
      own_unknowns(common_part(plan.owned(rank), swept[0])),
      small(is_small(plan)) {}

bool Multigrid::is_small(const LevelPlan& level) {
  return level.is_whole() && level.window(0).layout.size() <= most_small_nodes;
}

Multigrid::Multigrid(const Domain& domain) : Multigrid(domain, multigrid_levels(domain.partition())) {}

Multigrid::Multigrid(const Domain& domain, const std::vector<LevelPlan>& plans)
    : block_(domain.block()),
      to_window_(domain.comm(),
                 links_of(plans[0].sources(domain.comm().rank()), plans[0].window(domain.comm().rank()).layout)),
      to_touched_(domain.comm(), domain.touched_links()) {
  for (std::size_t depth = 0; depth < plans.size(); ++depth) {
    if (depth > 0) transfers_.emplace_back(domain.comm(), plans[depth - 1], plans[depth]);
    levels_.emplace_back(plans[depth], domain.comm().rank());
  }
  solution_ = plans[0].is_whole() ? levels_[0].x : zeros<float>("tuisku::multigrid::solution", domain.nodes());
}

double Multigrid::bytes_for(const Mesh& mesh, const Int3& block, int sets_of_anchors) {
  constexpr int of_level = 5, of_transfer_and_solution = 2, margins = 2 * (LevelPlan::depth + 1), levels = 4;
  double nodes = 0;
  for (int depth = 0; depth < levels; ++depth) {
    double window = 1;
    for (int a = 0; a < 3; ++a) window *= mesh.flat(a) ? 1 : (block[a] >> depth) + margins;
    nodes += window;
  }
  return nodes * (of_level + of_transfer_and_solution + sets_of_anchors) * sizeof(float);
}

template <class Real>
void Multigrid::widen(double scale, const Array<Real>& in_block, const Array<float>& in_window) const {
  copy_box(block_.owned, scale, block_.layout, in_block, levels_[0].system.block.layout, in_window);
  to_window_.fill(in_window, in_window);
}

void Multigrid::set_diagonal(const Vector& diagonal, bool with_anchors) {
  const auto anchors = [&](std::size_t depth) -> Array<float>& {
    return (with_anchors ? levels_[depth].anchored_system : levels_[depth].system).anchors;
  };
  if (!std::exchange(has_diagonal_[int(with_anchors)], true)) {
    for (std::size_t depth = 0; depth < levels_.size(); ++depth)
      anchors(depth) = zeros<float>("tuisku::multigrid::anchors", levels_[depth].x.size());
    wait_for_device();  // which may yet run the cycle that is forgotten here
    small_cycles_[int(with_anchors)] = {};
  }
  widen(1, diagonal, anchors(0));
  for (std::size_t depth = 0; depth < transfers_.size(); ++depth)
    transfers_[depth].restrict(anchors(depth), anchors(depth + 1));
}

void Multigrid::set_plasma(double weight, const Vector& strength) const {
  const Array<float>& permittivity = levels_[0].system.permittivity;
  if (widened()) {
    set_zero(solution_);
    set_permittivity(block_, weight, strength, solution_);
    widen(1, solution_, permittivity);
    set_zero(solution_);
  } else {
    set_permittivity(block_, weight, strength, permittivity);
    to_window_.fill(permittivity, permittivity);
  }
  for (std::size_t depth = 0; depth < transfers_.size(); ++depth)
    transfers_[depth].average(levels_[depth].system.permittivity, levels_[depth + 1].system.permittivity);
}

void Multigrid::cycle(const Vector& charge, double magnitude, const Vector& potential, bool with_anchors) const {
  cycle_in_place(charge, magnitude, with_anchors);
  convert(magnitude, solution(), potential);
}

void Multigrid::cycle_in_place(const Vector& charge, double magnitude, bool with_anchors) const {
  const Level& finest = levels_[0];
  const LevelSystem& system = finest.system_for(with_anchors);
  if (widened()) {
    widen(1 / magnitude, charge, system.b);
    first_sweep(system, finest.weights[0], finest.y);
  } else {
    first_sweep(1 / magnitude, charge, system, finest.weights[0], finest.y);
  }
  descend(0, with_anchors);
  if (widened()) copy_box(block_.unknown, 1, system.block.layout, finest.x, block_.layout, solution_);
  fill_solution();
}

void Multigrid::descend(std::size_t depth, bool with_anchors) const {
  if (levels_[depth].small && (depth == 0 || !levels_[depth - 1].small))
    small_cycles_[int(with_anchors)].run([&] { run_level(depth, with_anchors); });
  else
    run_level(depth, with_anchors);
}

void Multigrid::run_level(std::size_t depth, bool with_anchors) const {
  const Level& level = levels_[depth];
  const LevelSystem& system = level.system_for(with_anchors);
  const Array<float>&x = level.x, &y = level.y;
  level.wraps.fill(y, y);
  sweep(system, level.swept[2], level.weights[1], y, x);
  level.wraps.fill(x, x);
  if (depth == transfers_.size()) return;
  residual(system, level.own_unknowns, x, level.r);

  const Level& coarse = levels_[depth + 1];
  transfers_[depth].restrict_and_sweep(level.r, coarse.system_for(with_anchors), coarse.weights[0], coarse.y);
  descend(depth + 1, with_anchors);
  transfers_[depth].interpolate_and_add(coarse.x, x);

  sweep(system, level.swept[1], level.weights[1], x, y);
  level.wraps.fill(y, y);
  sweep(system, level.swept[0], level.weights[0], y, x);
  if (depth > 0) level.wraps.fill(x, x);
}

}  // namespace tuisku
