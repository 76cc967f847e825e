// The LU factors of a small dense matrix that every rank holds whole.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace tuisku {

/// For a matrix that is nearly symmetric and positive definite. That needs no pivoting, so the same factors also serve
/// each leading block.
class SmallLu {
 public:
  SmallLu() = default;
  /// `entries` go column by column.
  SmallLu(std::vector<double> entries, std::size_t order) : factors_(std::move(entries)), order_(order) {
    for (std::size_t j = 0; j < order; ++j) {
      double* const entry = &factors_[j * order];
      eliminate(entry, j, order);
      for (std::size_t i = j + 1; i < order; ++i) entry[i] /= entry[j];
    }
  }

  /// x = A⁻¹ x, with the leading block of x's size.
  void solve(std::vector<double>& x) const {
    eliminate(x.data(), x.size(), x.size());
    for (std::size_t j = x.size(); j-- > 0;) {
      x[j] /= factors_[j * order_ + j];
      for (std::size_t i = 0; i < j; ++i) x[i] -= factors_[j * order_ + i] * x[j];
    }
  }

 private:
  /// Forward substitution with the first columns and rows of L.
  void eliminate(double* x, std::size_t columns, std::size_t rows) const {
    for (std::size_t j = 0; j < columns; ++j)
      for (std::size_t i = j + 1; i < rows; ++i) x[i] -= factors_[j * order_ + i] * x[j];
  }

  std::vector<double> factors_;
  std::size_t order_ = 0;
};

}  // namespace tuisku
