// The vector that the dense benchmarks multiply, and its product with the test matrix by plain loops.
#pragma once

#include <cmath>

#include "kernels/dense/tile_algebra.hpp"
#include "src/comm/communicator.hpp"

namespace tuisku {

struct TestSystem {
  /// The given entries of x and of A x.
  TestSystem(const std::vector<std::int64_t>& entries, std::int64_t order,
             double (*entry)(std::int64_t, std::int64_t) = test_matrix_entry) {
    std::vector<double> whole(order);
    for (std::int64_t j = 0; j < order; ++j) whole[j] = std::sin(0.7 * double(j)) + 0.25;
    for (const std::int64_t i : entries) {
      x.push_back(whole[i]);
      double& total = product.emplace_back();
      for (std::int64_t j = 0; j < order; ++j) total += entry(i, j) * whole[j];
    }
  }

  std::vector<double> x, product;
};

/// ‖found − expected‖ / ‖expected‖ over all ranks.
template <class Real>
double relative_error(const Communicator& comm, const std::vector<Real>& found, const std::vector<double>& expected) {
  std::vector<double> squares(2);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    squares[0] += std::pow(found[i] - expected[i], 2);
    squares[1] += std::pow(expected[i], 2);
  }
  comm.sum_each(squares);
  return std::sqrt(squares[0] / squares[1]);
}

}  // namespace tuisku
