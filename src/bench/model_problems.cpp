#include "src/bench/model_problems.hpp"

#include <numeric>

#include "kernels/dense/tile_algebra.hpp"
#include "physics/mesh.hpp"
#include "src/bench/model_data.hpp"

namespace tuisku::models {
namespace {

constexpr double stream_factor = 0.4;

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
