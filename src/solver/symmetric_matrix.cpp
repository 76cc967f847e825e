#include "src/solver/symmetric_matrix.hpp"

#include "kernels/dense/tile_algebra.hpp"

namespace tuisku {

template <class Real>
SymmetricMatrix<Real>::SymmetricMatrix(const ProcessGrid& grid, const Tiles<double>& whole, double scale, Shape shape)
    : grid_(grid), shape_(shape) {
  if constexpr (std::is_same_v<Real, double>)
    tiles_ = whole;
  else
    tiles_ = grid.make_tiles<Real>();
  to_product_form(whole, scale, tiles_);

  const TileMap& map = grid.map;
  const int rank = grid.all.rank();
  vectors_ = make_symv_vectors<Real>(map.local_rows(rank), map.local_columns(rank), shape);
  std::vector<int> rows, columns;
  for (int block = 0; block < map.blocks(); ++block) {
    if (map.home(block) != rank) continue;
    rows.push_back(map.local_row(block));
    columns.push_back(map.local_column(block));
  }
  home_rows_ = to_device("tuisku::matrix::home_rows", rows);
  home_columns_ = to_device("tuisku::matrix::home_columns", columns);
}

template <class Real>
void SymmetricMatrix<Real>::sum_across_grid(const Array<Real>& vector) const {
  const std::size_t rows = std::size_t(vectors_.row_blocks) * tile_order;
  grid_.along_row.sum_each(slice(vector, 0, rows));
  grid_.along_column.sum_each(slice(vector, rows, vector.size() - rows));
}

template <class Real>
void SymmetricMatrix<Real>::apply(const Vector& x, const Vector& y) const {
  const PhaseClock::Scope scope(grid_.all.clock(), Phase::symv, "tuisku::symv");
  spread(x, home_rows_, home_columns_, vectors_);
  sum_across_grid(vectors_.x);
  symv(tiles_, vectors_, shape_);
  sum_across_grid(vectors_.y);
  collect(vectors_, home_rows_, home_columns_, y);
}

template class SymmetricMatrix<float>;
template class SymmetricMatrix<double>;

}  // namespace tuisku
