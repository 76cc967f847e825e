#include "kernels/grid/algebra.hpp"

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_mult.hpp>
#include <KokkosBlas1_nrminf.hpp>
#include <KokkosBlas1_scal.hpp>
#include <KokkosBlas1_sum.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <numeric>

namespace tuisku {

double sum(const Vector& x) { return x.size() == 0 ? 0 : KokkosBlas::sum(x); }
double largest_magnitude(const Vector& x) { return x.size() == 0 ? 0 : KokkosBlas::nrminf(x); }
void axpby(double a, const Vector& x, double b, const Vector& y) { KokkosBlas::axpby(a, x, b, y); }
void scale(double a, const Vector& x, const Vector& y) { KokkosBlas::scal(y, a, x); }
void multiply(double a, const Vector& d, const Vector& x, double b, const Vector& y) {
  KokkosBlas::mult(b, y, a, d, x);
}

void take_square_root(const Vector& x) {
  Kokkos::parallel_for(
      "tuisku::algebra::square_root", Range(0, x.size()), KOKKOS_LAMBDA(std::int64_t i) { x(i) = std::sqrt(x(i)); });
}

void add_constant(double value, const Vector& x) {
  Kokkos::parallel_for(
      "tuisku::algebra::add_constant", Range(0, x.size()), KOKKOS_LAMBDA(std::int64_t i) { x(i) += value; });
}

void convert(double a, const Array<float>& x, const Vector& y) {
  Kokkos::parallel_for(
      "tuisku::algebra::convert", Range(0, y.size()), KOKKOS_LAMBDA(std::int64_t i) { y(i) = a * x(i); });
}

SparseMatrix make_sparse(int rows, int columns, std::vector<SparseEntry> entries) {
  std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.row < b.row; });
  std::vector<int> row_start(rows + 1), column;
  std::vector<double> value;
  for (const SparseEntry& entry : entries) {
    ++row_start[entry.row + 1];
    column.push_back(entry.column);
    value.push_back(entry.value);
  }
  std::partial_sum(row_start.begin(), row_start.end(), row_start.begin());
  return {columns, to_device("tuisku::sparse::row_start", row_start), to_device("tuisku::sparse::column", column),
          to_device("tuisku::sparse::value", value)};
}

void multiply(double a, const SparseMatrix& matrix, const Vector& x, double b, const Vector& y) {
  if (y.size() == 0) return;
  if (matrix.value.size() == 0) return scale(b, y, y);
  using Crs = KokkosSparse::CrsMatrix<double, int, Vector::device_type, void, int>;
  const Crs crs("tuisku::sparse::matrix", int(y.size()), matrix.columns, int(matrix.value.size()), matrix.value,
                matrix.row_start, matrix.column);
  KokkosSparse::spmv("N", a, crs, x, b, y);
}

}  // namespace tuisku
