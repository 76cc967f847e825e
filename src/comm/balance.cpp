#include "src/comm/balance.hpp"

#include <numeric>

namespace tuisku {
namespace {

/// Sets each inner cut to place(axis, n), or as near as leaves every block a cell.
template <class Place>
Cuts with_inner_cuts(Cuts cuts, Place place) {
  for (int a = 0; a < 3; ++a)
    for (int n = 1, parts = int(cuts[a].size()) - 1; n < parts; ++n)
      cuts[a][n] = int(std::clamp<double>(std::round(place(a, n)), cuts[a][n - 1] + 1, cuts[a].back() - (parts - n)));
  return cuts;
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

Cuts cuts_for(const Layers& layers, const Int3& parts, double evenness) {
  Cuts cuts;
  for (int a = 0; a < 3; ++a) {
    std::vector<double> weights = layers[a];
    const double spread = evenness * (std::reduce(weights.begin(), weights.end()) + 1) / double(weights.size());
    for (double& weight : weights) weight += spread;
    cuts[a] = cuts_by_weight(weights, parts[a]);
  }
  return cuts;
}

Cuts shifted(const Cuts& cuts, const Cuts& from, const Cuts& to, double share) {
  return with_inner_cuts(cuts, [&](int a, int n) { return cuts[a][n] + share * (to[a][n] - from[a][n]); });
}

Cuts by_whole_steps(const Cuts& from, const Cuts& wanted, const Int3& steps) {
  return with_inner_cuts(from, [&](int a, int n) {
    return from[a][n] + steps[a] * std::round(double(wanted[a][n] - from[a][n]) / steps[a]);
  });
}

LoadMap::LoadMap(const Domain& domain, std::vector<double> counts)
    : domain_(domain), layout_(Layout::of(domain.block().cells)), sums_(std::move(counts)) {
  const Box& cells = layout_.box;
  for (int a = 0; a < 3; ++a) {
    Box later = cells;
    ++later.low[a];
    for_each_index(later, [&](const Int3& cell) { sums_[layout_(cell)] += sums_[layout_(cell) - layout_.stride[a]]; });
  }
  for (int a = 0; a < 3; ++a) {
    layers_[a].resize(domain.mesh().cells[a]);
    for (Box layer = cells; layer.low[a] < cells.high[a]; ++layer.low[a]) {
      layer.high[a] = layer.low[a] + 1;
      layers_[a][layer.low[a]] = particles_in(layer);
    }
    domain.comm().sum_each(layers_[a]);
  }
}

double LoadMap::particles_in(const Box& part) const {
  double total = 0;
  for_each_index({{}, {2, 2, 2}}, [&](const Int3& before) {
    const Int3 last = part.high - before * part.extent() - Int3{1, 1, 1};
    if (layout_.box.contains(last)) total += (dot(before, before) % 2 == 0 ? 1 : -1) * sums_[layout_(last)];
  });
  return total;
}

Load LoadMap::of(const Cuts& cuts) const {
  const Partition partition(domain_.mesh(), cuts);
  std::vector<double> by_rank(product(partition.parts()));
  for (const Piece& piece : partition.pieces(layout_.box)) by_rank[piece.rank] += particles_in(piece.nodes);
  domain_.comm().sum_each(by_rank);
  return {*std::max_element(by_rank.begin(), by_rank.end()), double(partition.largest_block().size())};
}

Balance LoadMap::best() const {
  std::optional<Balance> best;
  for (const double evenness : {1e6, 8.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.12, 0.06, 1e-6}) {
    const Cuts cuts = cuts_for(layers_, domain_.partition().parts(), evenness);
    if (const Load load = of(cuts); !best || load.cost() < best->load.cost()) best = {cuts, evenness, load};
  }
  return *best;
}

}  // namespace tuisku
