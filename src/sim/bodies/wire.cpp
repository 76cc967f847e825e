#include "src/sim/bodies/wire.hpp"

#include <fmt/format.h>

#include <numeric>

#include "src/solver/matrix/dense_solve.hpp"

namespace tuisku {

Wire::Wire(int conductor, const Real3& from, const Real3& to, double radius, const Problem& problem)
    : conductor_(conductor), mesh_(problem.lattice.unit_cell(problem.mesh)), radius_(radius) {
  const Real3 axis = to - from, size = mesh_.size();
  if (mesh_.dimensions() < 2 || (mesh_.dimensions() == 2 && norm(axis * mesh_.active()) > 1e-9 * norm(axis)))
    throw std::invalid_argument("is a wire, which needs a 3D grid, or a 2D one and the direction of its flat axis");
  if (radius < 1e-12) throw std::invalid_argument("has a radius of under 1e-12 cells; check its units");

  // The part in the box.
  constexpr double rounding = 1e-9;
  std::array<double, 2> part{0, 1};
  for (int a = 0; a < 3; ++a) {
    if (mesh_.periodic(a) && !mesh_.flat(a) && std::abs(axis[a]) < size[a] * (1 - rounding)) continue;
    if (std::abs(axis[a]) <= rounding * norm(axis)) {
      if (from[a] < 0 || from[a] > size[a]) part = {1, 0};
      continue;
    }
    spans_[a] = mesh_.periodic(a);
    for (const int wall : {low_wall(a), high_wall(a)}) {
      const int end = int((wall == high_wall(a)) == (axis[a] > 0));
      const double t = ((wall == low_wall(a) ? 0 : size[a]) - from[a]) / axis[a];
      if (end == 0 ? t < part[0] - rounding : t > part[1] + rounding) continue;
      part[end] = t;
      is_cut_[end] = true;
      is_open_[end] = problem.walls.absorbs(wall);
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

Bounds Wire::bounds() const {
  return Patch{Patch::Kind::tube, start_, double(stations_) * step_, {}, radius_}.bounds();
}

WireShape Wire::shape(double depth) const {
  const double length = stations_ * norm(step_), endless = 1e6 * (length + mesh_.longest_edge());
  const auto way_in = [&](int end) { return is_open_[end] ? 0 : (is_open_[1 - end] ? length : never); };
  return {unit(step_),
          length,
          radius_,
          is_cut_[0] ? endless : 0,
          is_cut_[1] ? endless : 0,
          {way_in(0), way_in(1)},
          radius_ + depth,
          mesh_.longest_edge(),
          stations_,
          conductor_};
}

std::vector<Real3> Wire::ring_of(int station) const {
  const Real3 along = unit(step_);
  const auto most_across =
      std::min_element(along.begin(), along.end(), [](double a, double b) { return std::abs(a) < std::abs(b) - 1e-9; });
  Real3 other{};
  other[most_across - along.begin()] = 1;
  const Real3 first = unit(cross(along, other)), second = cross(along, first);
  std::vector<Real3> ring;
  for (int n = 0; n < ring_; ++n) {
    const double angle = 2 * pi * (n + 0.5) / ring_, radius = ring_ > 1 ? radius_ : 0;
    Real3& x = ring.emplace_back((middle_of(station) + radius * (std::cos(angle) * first + std::sin(angle) * second)) /
                                 mesh_.h);
    for (int a = 0; a < 3; ++a)
      if (!mesh_.periodic(a)) x[a] = std::clamp(x[a], 1e-6, mesh_.cells[a] - 1e-6);
  }
  return ring;
}

// In 2D a point is a line already. In 3D the grid and the continuum agree beyond these.
std::pair<int, int> Wire::neighbours(const Green& green, int station) const {
  if (mesh_.dimensions() == 2) return {0, 0};
  const int near = int(std::ceil(green.near_distance / norm(step_)));
  return {is_cut_[0] ? station - near : std::max(station - near, 0),
          is_cut_[1] ? station + near : std::min(station + near, stations_ - 1)};
}

Wire::Station Wire::fit(const Green& green, int station) const {
  constexpr double least = 1e-3;  // of Z times the length, to keep the capacitance matrix well conditioned
  const double length = norm(step_);
  const auto [first, last] = neighbours(green, station);
  const double wanted =
      mesh_.dimensions() == 2
          ? continuum_green(mesh_, radius_)
          : shape().field_of(first * length, (last + 1) * length, middle_of(station) - start_).potential / length;
  Station found{ring_of(station), {}, least / length};
  const std::size_t size = found.ring.size();
  std::vector<double> potentials(size * size);
  for (std::size_t n = 0; n < potentials.size(); ++n)
    for (int k = first - station; k <= last - station; ++k)
      potentials[n] += green.free_space(found.ring[n / size], found.ring[n % size] + double(k) * (step_ / mesh_.h));

  // A ring's charge moves to the points that take it most easily, so Z is found by iteration.
  for (int round = 0; round < 6; ++round) {
    std::vector<double> matrix = potentials;
    for (std::size_t n = 0; n < size; ++n) matrix[n * size + n] += found.z;
    found.shares.assign(size, 1);
    solve_dense(std::move(matrix), int(size), int(size), found.shares);
    const double charge = std::reduce(found.shares.begin(), found.shares.end());
    for (double& share : found.shares) share /= charge;
    found.z = std::max(least / length, found.z + double(size) * (wanted - 1 / charge));
  }
  return found;
}

std::vector<SurfacePoint> Wire::place(const Green& green, int rank, int ranks) const {
  std::vector<SurfacePoint> points;
  for (int number = rank; number < stations_; number += ranks) {
    const int free_ends = int(number == 0 && !is_cut_[0]) + int(number == stations_ - 1 && !is_cut_[1]);
    const double area = pi * radius_ * (2 * norm(step_) + free_ends * radius_) / ring_;
    const Station station = fit(green, number);
    for (const Real3& x : station.ring) points.push_back({x, station.z, conductor_, area, area});
  }
  return points;
}

const Wire::Station& Wire::OnGrid::station(int number) {
  if (stations_.count(number) == 0) stations_.emplace(number, wire_.fit(green_, number));
  return stations_.at(number);
}

// The true potential, with the grid's in its place for the stations near by.
double Wire::OnGrid::potential(Int3 node) {
  const Mesh& mesh = wire_.mesh_;
  for (int a = 0; a < 3; ++a) node[a] *= int(!mesh.flat(a));
  if (const auto known = potentials_.find(node); known != potentials_.end()) return known->second;
  const double length = norm(wire_.step_);
  const Real3 x = to_real(node) * mesh.h - wire_.start_;
  const auto [first, last] = wire_.neighbours(green_, int(std::floor(dot(x, shape_.along) / length)));
  double sum = shape_.field(x).potential -
               (mesh.dimensions() == 2 ? length * continuum_green(mesh, std::max(norm(shape_.offset(x)), shape_.radius))
                                       : shape_.field_of(first * length, (last + 1) * length, x).potential);
  for (int k = first; k <= last; ++k) {
    const int own = std::clamp(k, 0, shape_.stations - 1);
    const Station& source = station(own);
    for (std::size_t n = 0; n < source.ring.size(); ++n)
      sum += length * source.shares[n] *
             green_.free_space(to_real(node) + (Real3{0.5, 0.5, 0.5} - 0.5 * mesh.active()),
                               source.ring[n] + double(k - own) * (wire_.step_ / mesh.h));
  }
  return potentials_[node] = sum;
}

}  // namespace tuisku
