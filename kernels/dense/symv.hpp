// The symmetric matrix–vector product over one rank's tiles.
#pragma once

#include "kernels/dense/tiles.hpp"

namespace tuisku {

/// A vector is held twice: the blocks of this rank's tile rows, then those of its tile columns.
template <class Real>
struct SymvVectors {
  Array<Real> x, y;
  int row_blocks = 0;
  Array<Real> partial;  ///< in the cpu shape, a y for each thread but the first
};

template <class Real>
SymvVectors<Real> make_symv_vectors(int row_blocks, int column_blocks, Shape shape);

/// y_rows = T x_columns and y_columns = Tᵀ x_rows. Each stored element is read once and used twice, so the bytes are
/// those of one triangle.
template <class Real>
void symv(const Tiles<Real>& tiles, const SymvVectors<Real>& vectors, Shape shape);

/// Puts the entries that are at home on this rank at both their places in x, and zeros elsewhere.
template <class Real>
void spread(const Array<double>& home, const Array<int>& row_block, const Array<int>& column_block,
            const SymvVectors<Real>& vectors);
/// Adds the two places of each entry of y that is at home on this rank.
template <class Real>
void collect(const SymvVectors<Real>& vectors, const Array<int>& row_block, const Array<int>& column_block,
             const Array<double>& home);

}  // namespace tuisku
