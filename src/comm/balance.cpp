#include "src/comm/balance.hpp"

#include <numeric>

namespace tuisku {
namespace {

/// A summed-area table of the counts in a box of cells.
class BoxSums {
 public:
  BoxSums(const Box& cells, std::vector<double> counts) : layout_(Layout::of(cells)), sums_(std::move(counts)) {
    for (int a = 0; a < 3; ++a) {
      Box later = cells;
      ++later.low[a];
      for_each_index(later,
                     [&](const Int3& cell) { sums_[layout_(cell)] += sums_[layout_(cell) - layout_.stride[a]]; });
    }
  }

  /// Of a part of the cells that is not empty.
  [[nodiscard]] double operator()(const Box& part) const {
    double total = 0;
    for_each_index({{}, {2, 2, 2}}, [&](const Int3& before) {
      const Int3 last = part.high - before * part.extent() - Int3{1, 1, 1};
      if (layout_.box.contains(last)) total += (dot(before, before) % 2 == 0 ? 1 : -1) * sums_[layout_(last)];
    });
    return total;
  }

 private:
  Layout layout_;
  std::vector<double> sums_;
};

/// The particles of all ranks in each layer of cells across an axis.
std::vector<double> by_layer(const Domain& domain, const BoxSums& sums, int axis) {
  const Box& cells = domain.block().cells;
  std::vector<double> layers(domain.mesh().cells[axis]);
  for (Box layer = cells; layer.low[axis] < cells.high[axis]; ++layer.low[axis]) {
    layer.high[axis] = layer.low[axis] + 1;
    layers[layer.low[axis]] = sums(layer);
  }
  domain.comm().sum_each(layers);
  return layers;
}

Load load_of(const Domain& domain, const BoxSums& sums, const Partition& partition) {
  const Box& cells = domain.block().cells;
  std::vector<double> by_rank(product(partition.parts()));
  for (const Piece& piece : partition.pieces(cells)) by_rank[piece.rank] += sums(piece.nodes);
  domain.comm().sum_each(by_rank);
  return {*std::max_element(by_rank.begin(), by_rank.end()), double(partition.largest_block().size())};
}

}  // namespace

std::vector<int> cuts_by_weight(const std::vector<double>& weights, int parts) {
  const int length = int(weights.size());
  std::vector<double> before(length + 1);
  std::partial_sum(weights.begin(), weights.end(), before.begin() + 1);
  std::vector<int> cuts{0};
  for (int part = 1; part < parts; ++part) {
    const double wanted = before.back() * part / parts;
    int cut = int(std::lower_bound(before.begin() + 1, before.end() - 1, wanted) - before.begin());
    if (wanted - before[cut - 1] < before[cut] - wanted) --cut;
    cuts.push_back(std::clamp(cut, cuts.back() + 1, length - (parts - part)));
  }
  cuts.push_back(length);
  return cuts;
}

Balance best_balance(const Domain& domain, std::vector<double> counts, double cell_cost) {
  const Mesh& mesh = domain.mesh();
  const Int3& parts = domain.partition().parts();
  const BoxSums sums(domain.block().cells, std::move(counts));
  const std::array layers{by_layer(domain, sums, 0), by_layer(domain, sums, 1), by_layer(domain, sums, 2)};
  const double particles = std::reduce(layers[0].begin(), layers[0].end());

  const Partition even = Partition::even(mesh, parts);
  Balance best{even, load_of(domain, sums, even)};
  for (const double evenness : {8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.12, 0.06, 1e-6}) {
    Cuts cuts;
    for (int a = 0; a < 3; ++a) {
      std::vector<double> weights = layers[a];
      for (double& weight : weights) weight += evenness * (particles + 1) / mesh.cells[a];
      cuts[a] = cuts_by_weight(weights, parts[a]);
    }
    const Partition partition(mesh, cuts);
    if (const Load load = load_of(domain, sums, partition); load.cost(cell_cost) < best.load.cost(cell_cost))
      best = {partition, load};
  }
  return best;
}

}  // namespace tuisku
