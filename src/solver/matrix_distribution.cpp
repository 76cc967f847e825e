#include "src/solver/matrix_distribution.hpp"

#include <map>
#include <queue>

#include "src/comm/partition.hpp"

namespace tuisku {
namespace {

std::vector<double> weights_of(bool rows, int ranks, const std::vector<double>& speeds) {
  int height = ranks, width = 1;
  for (int used = ranks; used >= ranks - most_idle(ranks); --used) {
    int columns = 1;
    for (int n = 1; n * n <= used; ++n)
      if (used % n == 0) columns = n;
    if (used == ranks || 5 * (used / columns + columns) < 4 * (height + width))
      std::tie(height, width) = std::pair(used / columns, columns);
  }
  // The idle ranks are in further columns, which have no weight.
  std::vector<double> weights(rows ? height : ceil_div(ranks, height));
  for (int rank = 0; rank < height * width; ++rank)
    weights[rows ? rank % height : rank / height] += speeds.empty() ? 1 : speeds[rank];
  return weights;
}

}  // namespace

// Each block goes to the owner that would finish it soonest.
BlockCyclic::BlockCyclic(int blocks, const std::vector<double>& weights) : held_(weights.size()) {
  using Offer = std::pair<double, int>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  for (int owner = 0; owner < owners(); ++owner) offers.emplace(0.5 / weights[owner], owner);
  for (int block = 0; block < blocks; ++block) {
    const int owner = owner_.emplace_back(offers.top().second);
    offers.pop();
    place_.push_back(int(held_[owner].size()));
    held_[owner].push_back(block);
    offers.emplace((place_.back() + 1.5) / weights[owner], owner);
  }
}

int BlockCyclic::count_before(int owner, int block) const {
  return int(std::lower_bound(held_[owner].begin(), held_[owner].end(), block) - held_[owner].begin());
}

MatrixDistribution::MatrixDistribution(std::int64_t order, int ranks, const std::vector<double>& speeds)
    : order_(order),
      blocks_(int(ceil_div<std::int64_t>(order, tile_order))),
      rows_(blocks_, weights_of(true, ranks, speeds)),
      columns_(blocks_, weights_of(false, ranks, speeds)) {
  std::map<int, int> owned;
  for (int block = 0; block < blocks_; ++block) local_block_.push_back(owned[owner(block)]++);
}

std::vector<std::int64_t> MatrixDistribution::owned_entries(int rank) const {
  std::vector<std::int64_t> entries;
  for (std::int64_t i = 0; i < order_; ++i)
    if (owner(int(i / tile_order)) == rank) entries.push_back(i);
  return entries;
}

std::int64_t MatrixDistribution::tile_count(int rank) const {
  std::int64_t count = 0;
  for (const int row : rows_.blocks_of(row_of_rank(rank)))
    count += columns_.count_before(column_of_rank(rank), row + 1);
  return count;
}

// The first process column has the first block, and so the most tiles under the diagonal.
std::int64_t MatrixDistribution::most_tiles() const {
  std::int64_t most = 0;
  for (int rank = 0; rank < rows_.owners(); ++rank) most = std::max(most, tile_count(rank));
  return most;
}

std::vector<TileIndex> MatrixDistribution::tiles(int rank) const {
  std::vector<TileIndex> tiles;
  for (const int row : rows_.blocks_of(row_of_rank(rank)))
    for (const int column : columns_.blocks_of(column_of_rank(rank)))
      if (column <= row) tiles.push_back({row, column, rows_.place(row), columns_.place(column)});
  return tiles;
}

}  // namespace tuisku
