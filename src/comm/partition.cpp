#include "src/comm/partition.hpp"

namespace tuisku {

namespace {

double surface_of(const Int3& parts, const Int3& cells) { return dot(to_real(parts), Real3{1, 1, 1} / to_real(cells)); }

/// Ties go to the fewest cuts across x, which keeps the vectorised rows long.
std::optional<Int3> best_cut(const Int3& cells, int blocks) {
  std::optional<Int3> best;
  for (int x = 1; x <= std::min(blocks, cells[0]); ++x) {
    for (int y = 1; blocks % x == 0 && y <= std::min(blocks / x, cells[1]); ++y) {
      const Int3 parts{x, y, blocks / x / y};
      if (product(parts) != blocks || parts[2] > cells[2]) continue;
      if (!best || surface_of(parts, cells) < surface_of(*best, cells) * (1 - 1e-12)) best = parts;
    }
  }
  return best;
}

}  // namespace

Int3 choose_parts(const Int3& cells, int ranks) {
  std::optional<Int3> best;
  // The axes of one cell are never cut, and would hide the difference between the others.
  const auto cut_surface = [&](const Int3& parts) {
    return surface_of(parts, cells) - double(std::count(cells.begin(), cells.end(), 1));
  };
  for (int used = int(std::min<double>(ranks, double(cells[0]) * cells[1] * cells[2]));
       !best || used >= ranks - most_idle(ranks); --used)
    if (const auto parts = best_cut(cells, used); parts && (!best || 1.25 * cut_surface(*parts) < cut_surface(*best)))
      best = parts;
  return *best;
}

Cuts even_cuts(const Int3& cells, const Int3& parts) {
  Cuts cuts;
  for (int a = 0; a < 3; ++a)
    for (std::int64_t p = 0; p <= parts[a]; ++p) cuts[a].push_back(int(cells[a] * p / parts[a]));
  return cuts;
}

Spans owned_nodes(const Mesh& mesh, const Cuts& cuts) {
  Spans spans;
  for (int a = 0; a < 3; ++a) {
    for (std::size_t p = 1; p < cuts[a].size(); ++p) spans[a].push_back({cuts[a][p - 1], cuts[a][p]});
    spans[a].back().high = mesh.nodes(a);
  }
  return spans;
}

Partition::Partition(const Mesh& mesh, Cuts cuts)
    : mesh_(mesh),
      parts_{int(cuts[0].size()) - 1, int(cuts[1].size()) - 1, int(cuts[2].size()) - 1},
      cuts_(std::move(cuts)),
      owned_(owned_nodes(mesh, cuts_)) {}

Box Partition::largest_block() const {
  Box cells{};
  for (int a = 0; a < 3; ++a) {
    int width = 0;
    for (int p = 0; p < parts_[a]; ++p) width = std::max(width, cuts_[a][p + 1] - cuts_[a][p]);
    cells.low[a] = (mesh_.cells[a] - width) / (parts_[a] > 2 ? 2 : 1);
    cells.high[a] = cells.low[a] + width;
  }
  return cells;
}

Block Partition::block(int rank) const {
  Box cells{};
  if (rank < product(parts_)) {
    const Int3 at = unravel(rank, parts_);
    for (int a = 0; a < 3; ++a) {
      cells.low[a] = cuts_[a][at[a]];
      cells.high[a] = cuts_[a][at[a] + 1];
    }
  }
  return Block::of(mesh_, cells);
}

int Partition::owner(const Int3& index) const {
  Int3 at{};
  for (int a = 0; a < 3; ++a) {
    const int cell = std::min(index[a], mesh_.cells[a] - 1);
    at[a] = int(std::upper_bound(cuts_[a].begin(), cuts_[a].end(), cell) - cuts_[a].begin()) - 1;
  }
  return int(ravel(at, parts_));
}

std::optional<int> Partition::neighbour(int rank, const Int3& step) const {
  if (rank >= product(parts_)) return std::nullopt;
  Int3 at = unravel(rank, parts_);
  for (int a = 0; a < 3; ++a) at[a] = mesh_.periodic(a) ? wrap(at[a] + step[a], parts_[a]) : at[a] + step[a];
  if (!Box{{}, parts_}.contains(at)) return std::nullopt;
  return int(ravel(at, parts_));
}

std::vector<Piece> Partition::pieces(const Box& region) const {
  std::vector<Piece> found;
  for_each_overlap(mesh_, owned_, region, [&](const Int3& at, const Box& nodes, const Int3& shift) {
    const int rank = int(ravel(at, parts_));
    found.push_back({rank, nodes, shift, block(rank).layout});
  });
  return found;
}

std::vector<Piece> Partition::copies(int rank, const Box& region) const {
  std::vector<Piece> found = pieces(region);
  const auto is_own = [rank](const Piece& piece) { return piece.rank == rank && piece.shift == Int3{}; };
  found.erase(std::remove_if(found.begin(), found.end(), is_own), found.end());
  return found;
}

}  // namespace tuisku
