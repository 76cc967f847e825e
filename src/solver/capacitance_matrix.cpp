#include "src/solver/capacitance_matrix.hpp"

#include <fmt/format.h>

#include "kernels/dense/tile_algebra.hpp"
#include "src/base/failure.hpp"
#include "src/solver/green_table.hpp"
#include "src/solver/inverse.hpp"

namespace tuisku {
namespace {

ProcessGrid grid_of(const Communicator& comm, const ConductorSet& set) {
  const auto points = std::int64_t(set.points.size());
  if (set.lattice.copies() > 1) return {comm.split(comm.rank(), 0), points};
  return {comm, points, set.options.weighted_shares ? product_speeds(comm) : std::vector<double>{}};
}

std::variant<SymmetricMatrix<float>, SymmetricMatrix<double>> build(const ProcessGrid& grid, const Mesh& mesh,
                                                                    const ConductorSet& set) {
  const std::vector<SurfacePoint>& points = set.points;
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
  if (set.options.single_precision) return SymmetricMatrix<float>(grid, tiles, -1, mode);
  return SymmetricMatrix<double>(grid, tiles, -1, mode);
}

}  // namespace

CapacitanceMatrix::CapacitanceMatrix(const Communicator& comm, const Mesh& mesh, const ConductorSet& set)
    : grid_(grid_of(comm, set)), matrix_(build(grid_, set.lattice.unit_cell(mesh), set)) {}

// The inverse is formed in double precision. Its work space is gone before it is copied to single precision.
CapacitanceMatrix::Bytes CapacitanceMatrix::bytes_for(const MatrixDistribution& distribution, bool single_precision) {
  constexpr double tile_bytes = tile_size * sizeof(double);
  const double inverse = double(distribution.most_tiles()) * tile_bytes, copy = single_precision ? inverse / 2 : 0;
  const auto work = double(inversion_work_tiles(std::int64_t(distribution.rows().blocks_of(0).size()),
                                                std::int64_t(distribution.columns().blocks_of(0).size())));
  return {single_precision ? copy : inverse, inverse + std::max(work * tile_bytes, copy)};
}

SharedCapacitance build_capacitance(const Communicator& comm, const Mesh& mesh, const ConductorSet& set) {
  return set.points.empty() ? nullptr : std::make_shared<const CapacitanceMatrix>(comm, mesh, set);
}

}  // namespace tuisku
