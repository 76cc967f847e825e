// Vector algebra on one rank. Kokkos Kernels does the work; its templates are compiled once, behind these functions.
#pragma once

#include "kernels/portability.hpp"

namespace tuisku {

using Vector = Array<double>;

double sum(const Vector& x);
double largest_magnitude(const Vector& x);
/// y = a x + b y
void axpby(double a, const Vector& x, double b, const Vector& y);
/// y = a x
void scale(double a, const Vector& x, const Vector& y);
/// y = a (d ∘ x) + b y, element by element
void multiply(double a, const Vector& d, const Vector& x, double b, const Vector& y);
void take_square_root(const Vector& x);
/// x += value
void add_constant(double value, const Vector& x);
/// y = a x, from single precision
void convert(double a, const Array<float>& x, const Vector& y);

/// A sparse matrix in compressed rows.
struct SparseMatrix {
  int columns = 0;
  Array<int> row_start, column;
  Array<double> value;
};
struct SparseEntry {
  int row, column;
  double value;
};
SparseMatrix make_sparse(int rows, int columns, std::vector<SparseEntry> entries);
/// y = a A x + b y
void multiply(double a, const SparseMatrix& matrix, const Vector& x, double b, const Vector& y);

}  // namespace tuisku
