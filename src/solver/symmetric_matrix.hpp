// A dense symmetric matrix, spread over a process grid, and its product with a vector.
#pragma once

#include "kernels/dense/symv.hpp"
#include "kernels/grid/algebra.hpp"
#include "src/solver/process_grid.hpp"

namespace tuisku {

template <class Real>
class SymmetricMatrix {
 public:
  /// The matrix is `scale` times the whole tiles given, whose memory it may take over.
  SymmetricMatrix(const ProcessGrid& grid, const Tiles<double>& whole, double scale, Shape shape = default_shape);

  /// y = A x on the entries at home on this rank. Ranks talk only along their row and column of the grid.
  void apply(const Vector& x, const Vector& y) const;

 private:
  void sum_across_grid(const Array<Real>& vector) const;

  ProcessGrid grid_;
  Shape shape_;
  Tiles<Real> tiles_;
  SymvVectors<Real> vectors_;
  Array<int> home_rows_, home_columns_;
};

}  // namespace tuisku
