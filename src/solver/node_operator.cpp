#include "src/solver/node_operator.hpp"

namespace tuisku {
namespace {

Array<int> nodes_on_fixed_walls(const Block& block) {
  std::vector<int> nodes;
  for_each_index(block.layout.box, [&](const Int3& node) {
    if (block.mesh.on_fixed_wall(node)) nodes.push_back(block.layout(node));
  });
  return to_device("tuisku::solver::wall_nodes", nodes);
}

/// The touched nodes that are on no such wall.
Box free_nodes(const Block& block) {
  Box nodes = block.touched;
  for (int a = 0; a < 3 && !nodes.empty(); ++a) {
    nodes.low[a] += int(nodes.low[a] == 0 && block.mesh.fixed(low_wall(a)));
    nodes.high[a] -= int(nodes.high[a] > block.mesh.cells[a] && block.mesh.fixed(high_wall(a)));
  }
  return nodes;
}

}  // namespace

NodeOperator::NodeOperator(const Domain& domain, const Medium& medium)
    : domain_(domain),
      free_(free_nodes(domain.block())),
      parts_(Overlap::of(domain.block(), free_)),
      permittivity_(medium.permittivity.empty() ? domain.field("tuisku::solver::permittivity", domain.block().cells,
                                                               [](const Int3&) { return 1; })
                                                : to_device("tuisku::solver::permittivity", medium.permittivity)),
      of_far_walls_(medium.of_far_walls),
      screening_(medium.of_far_walls),
      wall_nodes_(nodes_on_fixed_walls(domain.block())) {}

void NodeOperator::set_plasma(const Response* response, double weight) {
  response_ = response;
  weight_ = weight;
  if (response != nullptr) round_operator(domain_.block(), permittivity_, *response, weight, rounded_);
}

void NodeOperator::set_screening(const std::optional<Vector>& screening) {
  is_screened_ = screening.has_value();
  screening_ = screening.value_or(of_far_walls_);
  if (!screening || of_far_walls_.size() == 0) return;
  if (with_far_walls_.size() == 0) with_far_walls_ = domain_.field("tuisku::solver::with_far_walls");
  copy(*screening, with_far_walls_);
  axpby(1, of_far_walls_, 1, with_far_walls_);
  screening_ = with_far_walls_;
}

void NodeOperator::apply_on(const Region& region, const Vector& x, const Vector& y) const {
  apply_operator(domain_.block(), region, permittivity_, response_, weight_, x, y, screening_);
}

void NodeOperator::apply_with_walls(const Vector& x, const Vector& y) const { apply_on(domain_.block().touched, x, y); }

void NodeOperator::apply(const Vector& x, const Vector& y) const {
  apply_on(parts_.rim, x, y);
  domain_.sum(y, [&] { apply_on(parts_.inner, x, y); });
}

void NodeOperator::apply_unsummed(const Vector& x, const Vector& y) const { apply_on(free_, x, y); }

void NodeOperator::apply(double scale, const Array<float>& x, const Vector& y) const {
  apply_rounded(domain_.block(), parts_.rim, rounded_, scale, x, y, screening_);
  domain_.sum(y, [&] { apply_rounded(domain_.block(), parts_.inner, rounded_, scale, x, y, screening_); });
}

void NodeOperator::apply_unsummed(double scale, const Array<float>& x, const Vector& y) const {
  apply_rounded(domain_.block(), free_, rounded_, scale, x, y, screening_);
}

void NodeOperator::diagonal(const Vector& y) const {
  operator_diagonal(domain_.block(), permittivity_, response_, weight_, y);
  domain_.sum(y);
  clear_walls(y);
}

}  // namespace tuisku
