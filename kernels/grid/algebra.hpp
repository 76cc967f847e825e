// Vector algebra on one rank. A factor of zero keeps its array unread.
#pragma once

#include "kernels/arrays.hpp"

namespace tuisku {

using Vector = Array<double>;

/// y = a x + b y
void axpby(double a, const Vector& x, double b, const Vector& y);
/// y = a x
void scale(double a, const Vector& x, const Vector& y);
/// y = a (d ∘ x) + b y, element by element
void multiply(double a, const Vector& d, const Vector& x, double b, const Vector& y);
void take_square_root(const Vector& x);
/// x += value
void add_constant(double value, const Vector& x);
/// x += a · factor(0), for a factor that a kernel has found.
void add_constant(double a, const Vector& factor, const Vector& x);
/// y = a x, from single precision
void convert(double a, const Array<float>& x, const Vector& y);

/// As `copy_to_device`. A few values travel with a launch, so that the host need not wait.
void upload(const std::vector<double>& values, const Vector& to);

/// A sparse matrix in compressed rows.
struct SparseMatrix {
  Array<int> row_start, column;
  Array<double> value;
  int longest_row = 0;
  Array<int> rows{};  ///< if not empty, only these rows of the result are stored, and a product leaves the others alone
};
struct SparseEntry {
  int row, column;
  double value;
};
SparseMatrix make_sparse(int rows, std::vector<SparseEntry> entries);
/// y = a A x + b y, with a thread for each row.
void multiply(double a, const SparseMatrix& matrix, const Vector& x, double b, const Vector& y);

/// y = a A x + b y, for a matrix that is stored column by column.
void multiply_dense(double a, const Vector& matrix, const Vector& x, double b, const Vector& y);

}  // namespace tuisku
