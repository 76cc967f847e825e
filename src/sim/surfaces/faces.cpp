#include "src/sim/surfaces/faces.hpp"

#include "src/solver/conductors/point_values.hpp"

namespace tuisku {
namespace {

/// In cells: no place on a surface is further from its point.
constexpr double face_radius = 1.25;

/// Calls visit(cell, x) for each of some cells that a point or a periodic image of it is near, at x from its corner.
template <class Visit>
void for_each_cell_near(const Real3& point, const Mesh& mesh, const Box& cells, Visit visit) {
  Box images{{}, {1, 1, 1}};
  for (int a = 0; a < 3; ++a) {
    if (!mesh.periodic(a) || mesh.flat(a)) continue;
    images.low[a] = int(std::ceil((cells.low[a] - face_radius - point[a]) / mesh.cells[a]));
    images.high[a] = int(std::floor((cells.high[a] + face_radius - point[a]) / mesh.cells[a])) + 1;
  }
  for_each_index(images, [&](const Int3& image) {
    const Int3 shift = image * mesh.cells;
    Box around{};
    for (int a = 0; a < 3; ++a) {
      around.low[a] = std::max(cells.low[a], int(std::floor(point[a] - face_radius)) + shift[a]);
      around.high[a] = std::min(cells.high[a], int(std::floor(point[a] + face_radius)) + shift[a] + 1);
    }
    for_each_index(around, [&](const Int3& cell) {
      const Real3 x = point - to_real(cell - shift);
      if (Bounds{{0, 0, 0}, {1, 1, 1}}.distance(x) < face_radius) visit(cell, x);
    });
  });
}

}  // namespace

NearbyFaces find_faces(const Domain& domain, const Problem& problem, const Bodies& bodies, const Layout& layout,
                       int reach) {
  NearbyFaces faces;
  std::vector<std::pair<int, NearbyPoint>> by_cell;
  for (const NumberedPoint& point : points_near(domain.comm(), bodies.set, domain.partition(), reach + 3)) {
    if (point.coated_area() == 0) continue;
    const int front = 2 * int(faces.points.size());
    faces.points.push_back(point.number);
    for_each_cell_near(point.x, problem.mesh, layout.box, [&](const Int3& cell, const Real3& x) {
      by_cell.push_back(
          {layout(cell),
           {{float(x[0]), float(x[1]), float(x[2])}, point.front, point.conductor, front, point.faces[1] > 0}});
    });
  }
  std::stable_sort(by_cell.begin(), by_cell.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<int> first(layout.size() + 1), is_coated;
  std::vector<NearbyPoint> nearby;
  for (const auto& [cell, point] : by_cell) {
    ++first[cell + 1];
    nearby.push_back(point);
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  for (const auto& coating : problem.coatings) is_coated.push_back(int(coating.has_value()));
  is_coated.resize(is_coated.size() + problem.dielectrics.size());
  const std::size_t count = 2 * faces.points.size() + 1;
  faces.view = {layout,
                to_device("tuisku::faces::is_coated", is_coated),
                to_device("tuisku::faces::first", first),
                to_device("tuisku::faces::nearby", nearby),
                zeros<double>("tuisku::faces::drops", count),
                problem.tallies(),
                zeros<double>("tuisku::faces::counts", count * problem.tallies())};
  return faces;
}

}  // namespace tuisku
