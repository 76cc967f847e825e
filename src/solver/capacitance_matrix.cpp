#include "src/solver/capacitance_matrix.hpp"

#include <fmt/format.h>

#include <numeric>

#include "kernels/dense/tile_algebra.hpp"
#include "src/base/failure.hpp"
#include "src/solver/green_table.hpp"
#include "src/solver/inverse.hpp"
#include "src/solver/point_order.hpp"

namespace tuisku {
namespace {

ProcessGrid grid_of(const Communicator& comm, const ConductorSet& set) {
  const auto points = std::int64_t(set.points.size());
  if (set.lattice.copies() > 1) return {comm.split(comm.rank(), 0), points};
  return {comm, points, set.options.weighted_shares ? product_speeds(comm) : std::vector<double>{}};
}

/// Checkpoints hold an array's charges in the order of the rows, which therefore stays that of the points.
std::vector<int> order_of(const Mesh& mesh, const ConductorSet& set) {
  if (set.lattice.copies() == 1) return compact_order(set.points, mesh);
  std::vector<int> order(set.points.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

AnySymmetricMatrix build(const ProcessGrid& grid, const Mesh& mesh, const ConductorSet& set,
                         const std::vector<int>& order) {
  std::vector<SurfacePoint> points(order.size());
  std::transform(order.begin(), order.end(), points.begin(), [&](int n) { return set.points[n]; });
  const MatrixTiles<double> tiles = grid.make_tiles<double>();
  GreenTable table = make_green_table(mesh);
  for (int a = 0; a < 3; ++a) {
    const auto [low, high] = std::minmax_element(points.begin(), points.end(),
                                                 [=](const auto& p, const auto& q) { return p.x[a] < q.x[a]; });
    table.green.wraps[a] = mesh.periodic(a) && !mesh.flat(a) && high->x[a] - low->x[a] > 0.75 * (mesh.cells[a] - 1);
  }
  fill_potential_matrix(tiles, to_device("tuisku::capacitance::points", points), table.green);
  if (const auto row = invert_negated(grid, tiles))
    throw Failure(Status::error, fmt::format("the capacitance matrix is not positive definite at conductor '{}'; make "
                                             "the cells nearer to cubes, or move it away from other surfaces",
                                             set.names[points[*row].conductor]));
  const SymvMode mode{SymvMode{}.variant, set.options.reproducible};
  return with_stored_type(set.options.precision, [&](auto stored) -> AnySymmetricMatrix {
    return SymmetricMatrix<decltype(stored)>(grid, tiles, -1, mode);
  });
}

}  // namespace

CapacitanceMatrix::CapacitanceMatrix(const Communicator& comm, const Mesh& mesh, const ConductorSet& set)
    : grid_(grid_of(comm, set)),
      points_(order_of(mesh, set)),
      matrix_(build(grid_, set.lattice.unit_cell(mesh), set, points_)) {}

// The inverse is formed in double precision. Its work space is gone before it is copied to a lower one.
CapacitanceMatrix::Bytes CapacitanceMatrix::bytes_for(const MatrixDistribution& distribution, Precision precision) {
  constexpr double tile_bytes = tile_size * sizeof(double);
  const double inverse = double(distribution.most_tiles()) * tile_bytes;
  // Where the grid's sides share a factor, the diagonal falls on fewer ranks.
  const double on_diagonal = std::ceil(double(distribution.blocks()) /
                                       std::lcm(distribution.rows().owners(), distribution.columns().owners()));
  const double copy = precision == Precision::mixed ? (inverse + on_diagonal * tile_bytes) / 4
                                                    : (precision == Precision::single ? inverse / 2 : 0);
  const auto work = double(inversion_work_tiles(std::int64_t(distribution.rows().blocks_of(0).size()),
                                                std::int64_t(distribution.columns().blocks_of(0).size())));
  return {copy > 0 ? copy : inverse, inverse + std::max(work * tile_bytes, copy)};
}

SharedCapacitance build_capacitance(const Communicator& comm, const Mesh& mesh, const ConductorSet& set) {
  return set.points.empty() ? nullptr : std::make_shared<const CapacitanceMatrix>(comm, mesh, set);
}

}  // namespace tuisku
