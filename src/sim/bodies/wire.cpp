#include "src/sim/bodies/wire.hpp"

#include <fmt/format.h>

#include <numeric>

#include "src/solver/matrix/dense_solve.hpp"

namespace tuisku {

bool Wire::is_thin(double radius, const Mesh& mesh) { return radius < mesh.longest_edge(); }

Wire::Wire(const Real3& from, const Real3& to, double radius, const Problem& problem)
    : mesh_(problem.lattice.unit_cell(problem.mesh)),
      radius_(radius),
      patch_{Patch::Kind::wire, from, to - from, {radius, 1, 1}, std::max(mesh_.longest_edge(), 1.25 * radius)} {
  const Real3 axis = to - from, size = mesh_.size();
  if (mesh_.dimensions() < 2 || (mesh_.dimensions() == 2 && norm(axis * mesh_.active()) > 1e-9 * norm(axis)))
    throw std::invalid_argument("is a wire, which needs a 3D grid, or a 2D one and the direction of its flat axis");
  if (radius < 1e-12) throw std::invalid_argument("has a radius of under 1e-12 cells; check its units");

  // The part in the box. An end that a mirror or a periodic seam continues is not free.
  constexpr double rounding = 1e-9;
  std::array<double, 2> part{0, 1};
  for (int a = 0; a < 3; ++a) {
    if (mesh_.periodic(a) && !mesh_.flat(a) && std::abs(axis[a]) < size[a] * (1 - rounding)) continue;
    if (std::abs(axis[a]) <= rounding * norm(axis)) {
      if (from[a] < 0 || from[a] > size[a]) part = {1, 0};
      continue;
    }
    for (const int wall : {low_wall(a), high_wall(a)}) {
      const int end = int((wall == high_wall(a)) == (axis[a] > 0));
      const double t = ((wall == low_wall(a) ? 0 : size[a]) - from[a]) / axis[a];
      if (end == 0 ? t < part[0] - rounding : t > part[1] + rounding) continue;
      part[end] = t;
      is_cut_[end] = true;
      patch_.v[1 + end] = problem.walls.absorbs(wall) ? 1 : 0;
    }
  }
  if (!(part[0] < part[1]))
    throw std::invalid_argument("lies outside the box; move it, or change grid.origin or grid.size");
  start_ = from + part[0] * axis;
  const Real3 inside = (part[1] - part[0]) * axis;
  const double cells = norm(inside / mesh_.h);
  if (!(cells > 1 - 1e-6))
    throw std::invalid_argument(
        fmt::format("has only {:.3g} cells of its length in the box, and a wire needs one", cells));
  for (int wall = 0; wall < wall_count; ++wall) {
    const int a = wall / 2;
    const double face = wall == low_wall(a) ? 0 : size[a];
    if (!mesh_.periodic(a) &&
        std::max(std::abs(start_[a] - face), std::abs(start_[a] + inside[a] - face)) < mesh_.h[a] * (1 - 1e-6))
      throw std::invalid_argument(
          fmt::format("runs within a cell of the wall {}; move it further in", wall_names[wall]));
  }
  stations_ = int(std::ceil(cells - 1e-6));
  step_ = (1.0 / stations_) * inside;
  // A line of points on the nodes has the radius 0.11, and Z must stay positive.
  ring_ = radius <= 0.1 ? 1 : 4 * int(std::ceil(2.5 * std::min(radius, 4.0)));
}

double Wire::fit(const Green& green, int station, const std::vector<Real3>& ring) const {
  constexpr double least = 1e-3;  // of Z times the length, to keep the capacitance matrix well conditioned
  // In 2D a point is a line already. In 3D the grid and the continuum agree beyond these neighbours.
  const double length = norm(step_);
  const int near = mesh_.dimensions() == 2 ? 0 : int(std::ceil(green.near_distance / length));
  const int behind = is_cut_[0] ? near : std::min(near, station),
            ahead = is_cut_[1] ? near : std::min(near, stations_ - 1 - station);
  const auto from_side = [&](int count) { return std::asinh((count + 0.5) * length / radius_) / (4 * pi * length); };
  const double wanted =
      mesh_.dimensions() == 2 ? continuum_green(mesh_, radius_) : from_side(behind) + from_side(ahead);
  const std::size_t size = ring.size();
  std::vector<double> potentials(size * size);
  for (std::size_t n = 0; n < potentials.size(); ++n)
    for (int k = -behind; k <= ahead; ++k)
      potentials[n] += green.free_space(ring[n / size], ring[n % size] + double(k) * (step_ / mesh_.h));

  // A ring's charge moves to the points that take it most easily, so Z is found by iteration.
  double z = least / length;
  for (int round = 0; round < 6; ++round) {
    std::vector<double> matrix = potentials, charges(size, 1);
    for (std::size_t n = 0; n < size; ++n) matrix[n * size + n] += z;
    solve_dense(std::move(matrix), int(size), int(size), charges);
    z = std::max(least / length, z + double(size) * (wanted - 1 / std::reduce(charges.begin(), charges.end())));
  }
  return z;
}

std::vector<SurfacePoint> Wire::place(const Green& green, int conductor, int rank, int ranks) const {
  const Real3 along = unit(step_);
  const auto most_across =
      std::min_element(along.begin(), along.end(), [](double a, double b) { return std::abs(a) < std::abs(b) - 1e-9; });
  Real3 other{};
  other[most_across - along.begin()] = 1;
  const Real3 first = unit(cross(along, other)), second = cross(along, first);
  const double area = 2 * pi * radius_ * norm(step_) / ring_;

  std::vector<SurfacePoint> points;
  for (int station = rank; station < stations_; station += ranks) {
    std::vector<Real3> ring;
    for (int n = 0; n < ring_; ++n) {
      const double angle = 2 * pi * (n + 0.5) / ring_, radius = ring_ > 1 ? radius_ : 0;
      Real3& x = ring.emplace_back(
          (start_ + (station + 0.5) * step_ + radius * (std::cos(angle) * first + std::sin(angle) * second)) / mesh_.h);
      for (int a = 0; a < 3; ++a)
        if (!mesh_.periodic(a)) x[a] = std::clamp(x[a], 1e-6, mesh_.cells[a] - 1e-6);
    }
    const double z = fit(green, station, ring);
    for (const Real3& x : ring) points.push_back({x, z, conductor, area, area});
  }
  return points;
}

}  // namespace tuisku
