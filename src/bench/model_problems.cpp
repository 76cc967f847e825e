#include "src/bench/model_problems.hpp"

#include <numeric>

#include "kernels/dense/tile_algebra.hpp"
#include "physics/mesh.hpp"
#include "physics/random.hpp"

namespace tuisku::models {
namespace {

using Addresses = std::vector<double*>;

constexpr double not_written = std::numeric_limits<double>::quiet_NaN(), stream_factor = 0.4;
constexpr Species test_species{-0.75, 1.5, {0.01, -0.02, 0.03}, {}};
constexpr Real3 test_inverse_h{1, 0.8, 0.5};

/// On all threads, so that each page of memory lies near the core that will use it.
template <class Value>
HostArray tabulate(std::size_t size, Value value) {
  const std::string label = "tuisku::models::data";
  HostArray array =
      device_is_host ? HostArray(Kokkos::create_mirror_view(allocate<double>(label, size))) : HostArray(label, size);
  launch(label.c_str(), HostRange(0, size), [&](std::int64_t i) { array(i) = value(i); });
  return array;
}

double noise(int stream, std::int64_t i) { return Random(stream).branch(i).uniform(); }

HostArray noise_array(int stream, std::size_t size, double least) {
  return tabulate(size, [=](std::int64_t i) { return least + noise(stream, i); });
}

Problem stream_problem(int edge, void (Port::*kernel)(Streams), double of_a, double of_b) {
  const std::int64_t n = product({edge, edge, edge});
  const HostArray a = noise_array(1, n, 0), b = noise_array(2, n, 0);
  return {n,
          8.0 * double(n) * (of_b == 0 ? 2 : 3),
          {a, b},
          tabulate(n, [&](std::int64_t i) { return of_a * a(i) + of_b * b(i); }),
          [=](Port& port, const Addresses& at) {
            (port.*kernel)({n, stream_factor, at[0], at[1], at[2]});
          }};
}

Problem dot_problem(int edge) {
  const std::int64_t n = product({edge, edge, edge});
  const HostArray a = noise_array(1, n, 0), b = noise_array(2, n, 0);
  const auto total = [&](std::int64_t /*index*/) {
    double sum = 0;
    for (std::int64_t i = 0; i < n; i += edge) sum += std::inner_product(&a(i), &a(i) + edge, &b(i), 0.0);
    return sum;
  };
  const auto call = [=](Port& port, const Addresses& at) { *at[2] = port.dot({n, 0, at[0], at[1], nullptr}); };
  return {n, 16.0 * double(n), {a, b}, tabulate(1, total), call, true};
}

Problem symv_problem(int edge) {
  const int blocks = int(std::ceil(std::sqrt(2 * std::pow(edge, 3)) / Symv::edge)), order = blocks * Symv::edge;
  std::vector<std::pair<int, int>> corners;
  for (int row = 0; row < order; row += Symv::edge)
    for (int column = 0; column <= row; column += Symv::edge) corners.emplace_back(row, column);
  const HostArray x = noise_array(1, order, -0.25);
  const HostArray matrix = tabulate(corners.size() * tile_size, [&](std::int64_t n) {
    const auto [row, column] = corners[n / tile_size];
    const std::int64_t i = row + n % Symv::edge, j = column + n % tile_size / Symv::edge;
    return i < j ? 0 : test_matrix_entry(i, j) / (i == j ? 2 : 1);
  });
  const auto row_product = [&](std::int64_t i) {
    double total = 0;
    for (int j = 0; j < order; ++j) total += test_matrix_entry(i, j) * x(j);
    return total;
  };
  const auto call = [=](Port& port, const Addresses& at) { port.symv({blocks, at[0], at[1], at[2]}); };
  return {order, triangle_bytes<double>(order), {matrix, x}, tabulate(order, row_product), call};
}

Problem stencil_problem(int edge) {
  const int nodes = edge + 1;
  const Int3 stored{nodes + 2, nodes + 2, nodes + 2};
  const Corners element = element_stiffness({{edge + 1, edge + 1, edge + 1}, {1, 1, 1}, {}});
  const HostArray permittivity = noise_array(1, product(stored), 1), x = noise_array(2, product(stored), -0.5);
  std::int64_t offsets[8];
  for (int corner = 0; corner < 8; ++corner) offsets[corner] = ravel(corner_offset(corner), stored);
  const auto assembled_row = [&](std::int64_t i) {
    if (!Box{{1, 1, 1}, {nodes + 1, nodes + 1, nodes + 1}}.contains(unravel(i, stored))) return not_written;
    double total = 0;
    for (int own = 0; own < 8; ++own) {
      const std::int64_t cell = i - offsets[own];
      double in_cell = 0;
      for (int other = 0; other < 8; ++other) in_cell += element[own ^ other] * x(cell + offsets[other]);
      total += permittivity(cell) * in_cell;
    }
    return total;
  };
  const auto call = [=](Port& port, const Addresses& at) { port.stencil({nodes, element[7], at[0], at[1], at[2]}); };
  return {edge, 24 * std::pow(nodes, 3), {permittivity, x}, tabulate(x.size(), assembled_row), call};
}

/// Particles at random places in their tiles.
struct Cloud {
  Particles layout;
  HostArray pages;

  explicit Cloud(int edge) : layout{ceil_div(edge, 8 * Particles::edge), nullptr} {
    pages = tabulate(6 * count(), [&](std::int64_t i) {
      const int field = field_of(i), tile = int(i / (6 * Particles::per_tile));
      return field < 3 ? layout.corner(tile)[field] + Particles::edge * (1 - 1e-9) * noise(1, i) : noise(1, i) - 0.5;
    });
    layout.pages = pages.data();
  }
  [[nodiscard]] std::int64_t count() const { return std::int64_t{layout.tiles()} * Particles::per_tile; }
  static int field_of(std::int64_t i) { return int(i / Particles::page % 6); }
};

Problem push_problem(int edge) {
  const Cloud cloud(edge);
  const int tiles = cloud.layout.tiles_per_edge, side = tiles * Particles::edge + 1;
  const Int3 nodes{side, side, side};
  const HostArray potential = noise_array(2, product(nodes), 0);
  const auto pushed = [&](std::int64_t i) {
    const int field = Cloud::field_of(i), a = field % 3;
    const Particle particle = cloud.layout.get(i - field * Particles::page);
    const Int3 cell = cell_of(particle.x);
    const Real3 p = particle.x - to_real(cell);
    double slope = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Int3 e = corner_offset(corner);
      const auto variant = [&](int b) { return e[b] == 1 ? p[b] : 1 - p[b]; };
      slope += potential(ravel(cell + e, nodes)) * (2 * e[a] - 1) * variant(next_axis(a)) * variant(previous_axis(a));
    }
    const double v = particle.v[a] + 2 * test_species.half_kick[a] -
                     test_species.charge / test_species.mass * test_inverse_h[a] * slope;
    return field < 3 ? particle.x[a] + test_inverse_h[a] * v : v;
  };
  const auto call = [=](Port& port, const Addresses& at) {
    port.push({{tiles, at[0]}, {test_species, test_inverse_h}, at[1], at[2]});
  };
  const std::int64_t n = cloud.count();
  return {n, 96.0 * double(n), {cloud.pages, potential}, tabulate(cloud.pages.size(), pushed), call};
}

Problem deposit_problem(int edge) {
  const Cloud cloud(edge);
  const int tiles = cloud.layout.tiles_per_edge;
  const HostArray sums =
      tabulate(std::size_t(cloud.layout.tiles()) * Deposition::tile_doubles, [](std::int64_t /*index*/) { return 0; });
  launch("tuisku::models::reference", HostRange(0, cloud.layout.tiles()), [&](int tile) {
    const double q = test_species.charge, w = q * q / test_species.mass;
    for (int n = 0; n < Particles::per_tile; ++n) {
      const Particle particle = cloud.layout.get(Particles::index(tile, n));
      const Int3 cell = cell_of(particle.x);
      const Real3 place = particle.x - to_real(cell);
      const std::int64_t own = ravel(cell - cloud.layout.corner(tile), {Particles::edge, Particles::edge, 0});
      double* to = &sums((std::int64_t{tile} * Particles::cells + own) * Deposition::cell_doubles);
      for (int c = 0; c < 4; ++c) {
        const double p = c < 3 ? place[c] : 1, a = c < 3 ? place[next_axis(c)] : 1,
                     b = c < 3 ? place[previous_axis(c)] : 1,
                     j = c < 3 ? q * (particle.v[c] + test_species.half_kick[c]) : 0, s = a * b;
        const double terms[]{j, j * a, j * b, j * s, w * p, w * s, w * s * a, w * s * b, w * s * s, w * p * p};
        for (int slot = 0; slot < Deposition::Sum::slots; ++slot) to[4 * slot + c] += terms[slot];
      }
    }
  });
  const auto call = [=](Port& port, const Addresses& at) {
    port.deposit({{tiles, at[0]}, test_species, Deposition::Sum(test_species), at[1]});
  };
  return {cloud.count(), 8.0 * double(cloud.pages.size() + sums.size()), {cloud.pages}, sums, call};
}

}  // namespace

const std::vector<std::pair<std::string, std::function<Problem(int)>>>& problems() {
  static const std::vector<std::pair<std::string, std::function<Problem(int)>>> all{
      {"copy", [](int edge) { return stream_problem(edge, &Port::copy, 1, 0); }},
      {"mul", [](int edge) { return stream_problem(edge, &Port::mul, stream_factor, 0); }},
      {"add", [](int edge) { return stream_problem(edge, &Port::add, 1, 1); }},
      {"triad", [](int edge) { return stream_problem(edge, &Port::triad, 1, stream_factor); }},
      {"dot", dot_problem},
      {"symv", symv_problem},
      {"stencil", stencil_problem},
      {"push", push_problem},
      {"deposit", deposit_problem}};
  return all;
}

HostArray blank_array(std::size_t size) {
  return tabulate(size, [](std::int64_t /*index*/) { return not_written; });
}

double largest_error(const HostArray& found, const HostArray& expected) {
  double error = 0, largest = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (std::isnan(found(i)) != std::isnan(expected(i))) return std::numeric_limits<double>::infinity();
    if (std::isnan(expected(i))) continue;
    error = std::max(error, std::abs(found(i) - expected(i)));
    largest = std::max(largest, std::abs(expected(i)));
  }
  return error / largest;
}

}  // namespace tuisku::models
