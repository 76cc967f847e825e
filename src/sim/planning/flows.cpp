#include "src/sim/planning/flows.hpp"

#include "src/geometry/rays.hpp"
#include "src/solver/conductors/point_order.hpp"
#include "src/solver/conductors/point_owners.hpp"
#include "src/solver/conductors/point_values.hpp"

namespace tuisku {
namespace {

void add_flow(Flows& flows, int from, int to, double values) {
  if (from != to) flows[{from, to}] += values;
}

/// The points of one copy, each with the number of points that it stands for in place of its area.
std::vector<NumberedPoint> weighted_points(const Communicator& comm, const Plan& plan) {
  std::vector<NumberedPoint> points = comm.all_gather(plan.bodies.set.points);
  for (NumberedPoint& point : points) point.area = 1;
  if (!plan.bodies.estimated) return points;

  constexpr double most_samples = 1e6, most_rows = 4000;
  const Mesh mesh = plan.problem.lattice.unit_cell(plan.problem.mesh);
  const Bounds kept = window(bounds_of(plan.bodies.tree.patches()), mesh);
  const Real3 size = kept.high - kept.low;
  const double pitch =
      std::max({0.5, std::sqrt(1.5 * double(plan.bodies.points()) / most_samples), largest(size) / most_rows});
  const Rays rays(plan.bodies.tree, mesh, 1 / pitch);
  double area = 0;
  for (const Rays::Row& row : rays.rows())
    rays.cast(row, [&](const Sample& sample) {
      points.push_back({{sample.x, 0, 0, sample.area}, std::int64_t(points.size())});
      area += sample.area;
    });
  for (NumberedPoint& point : points) point.area *= double(plan.bodies.points()) / area;
  return points;
}

Flows flows_of_one_body(const Communicator& alone, const Plan& plan, std::vector<NumberedPoint> points) {
  const Mesh& mesh = plan.problem.mesh;
  const MatrixDistribution map(plan.bodies.points(), plan.ranks);
  std::sort(points.begin(), points.end(), AlongCurve(alone, mesh, points));
  Flows flows;
  double before = 0;
  for (const NumberedPoint& point : points) {
    const int owner = map.owner_in_turn(std::min(std::int64_t(before + point.area / 2), map.order() - 1));
    add_flow(flows, owner, plan.partition.owner(cell_of_point(mesh, point)), point.area);
    before += point.area;
  }
  return flows;
}

Flows flows_of_copies(const Plan& plan, const std::vector<NumberedPoint>& points) {
  const Mesh& mesh = plan.problem.mesh;
  const CopyOwners owners(plan.partition, plan.problem.lattice);
  const Int3 period = plan.problem.lattice.period(mesh);
  Flows flows;
  for (int rank = 0; rank < product(plan.partition.parts()); ++rank) {
    const Box cells = plan.partition.block(rank).cells;
    for_each_index(owners.copies_of(rank), [&](const Int3& copy) {
      if (cells.contains(copy * period) && cells.contains(copy * period + period - Int3{1, 1, 1})) return;
      for (NumberedPoint point : points) {
        point.x = point.x + to_real(copy * period);
        add_flow(flows, rank, plan.partition.owner(cell_of_point(mesh, point)), point.area);
      }
    });
  }
  return flows;
}

}  // namespace

Flows reversed(const Flows& flows) {
  Flows back;
  for (const auto& [ranks, values] : flows) back[{ranks.second, ranks.first}] = values;
  return back;
}

Flows piece_flows(const Partition& partition, const std::function<std::vector<Piece>(int)>& pieces_of) {
  Flows flows;
  for (int rank = 0; rank < product(partition.parts()); ++rank)
    for (const Piece& piece : pieces_of(rank)) add_flow(flows, piece.rank, rank, double(piece.nodes.size()));
  return flows;
}

Flows surface_flows(const Communicator& comm, const Plan& plan) {
  std::vector<NumberedPoint> points = weighted_points(comm, plan);
  return plan.problem.lattice.copies() > 1 ? flows_of_copies(plan, points)
                                           : flows_of_one_body(comm.alone(), plan, std::move(points));
}

Flows array_flows(const Plan& plan) {
  const CopyOwners owners(plan.partition, plan.problem.lattice);
  Flows flows;
  for (int rank = 0; rank < product(plan.partition.parts()); ++rank)
    for (const Link& link : owners.neighbours(rank)) add_flow(flows, link.rank, rank, 1);
  return flows;
}

}  // namespace tuisku
