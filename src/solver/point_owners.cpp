#include "src/solver/point_owners.hpp"

namespace tuisku {
namespace {

Int3 middle(const Int3& period) { return {period[0] / 2, period[1] / 2, period[2] / 2}; }

}  // namespace

PointOwners::PointOwners(const Domain& domain, const Lattice& lattice, const CapacitanceMatrix& matrix)
    : partition_(domain.partition()),
      lattice_(lattice),
      grid_(matrix.grid()),
      point_of_row_(matrix.points()),
      row_of_point_(point_of_row_.size()),
      copies_(lattice.copies() > 1 ? copies_of(domain.comm().rank()) : Box{{}, lattice.count}) {
  for (std::size_t row = 0; row < point_of_row_.size(); ++row) row_of_point_[point_of_row_[row]] = int(row);
}

Box PointOwners::copies_of(int rank) const {
  const Int3 period = lattice_.period(partition_.mesh());
  const Box cells = partition_.block(rank).cells;
  Box copies{cells.low - middle(period), cells.high - middle(period)};
  for (int a = 0; a < 3; ++a)
    for (Int3* end : {&copies.low, &copies.high}) (*end)[a] = ceil_div((*end)[a], period[a]);
  return copies;
}

Link PointOwners::of_copy(int local, const Int3& copy) const {
  const Int3 period = lattice_.period(partition_.mesh());
  const int rank = partition_.owner(copy * period + middle(period));
  const Box held = copies_of(rank);
  return {local, rank, int(ravel(copy - held.low, held.extent()))};
}

Link PointOwners::of_point(int local, const Int3& copy, std::int64_t point) const {
  const MatrixDistribution& map = grid_.map;
  const int row = row_of_point_[point];
  if (lattice_.copies() == 1) return {local, map.owner(row / tile_order), map.local_index(row)};
  const Link owner = of_copy(local, copy);
  return {local, owner.rank, int(owner.remote * map.order() + row)};
}

std::vector<std::int64_t> PointOwners::own_points() const {
  std::vector<std::int64_t> of_one = grid_.map.owned_entries(grid_.all.rank());
  for (std::int64_t& entry : of_one) entry = point_of_row_[entry];
  std::vector<std::int64_t> points;
  for (std::int64_t n = 0; n < copies_.size(); ++n) points.insert(points.end(), of_one.begin(), of_one.end());
  return points;
}

}  // namespace tuisku
