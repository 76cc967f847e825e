// The product of a symmetric matrix with several vectors at once.
#pragma once

#include "kernels/dense/tiles.hpp"

namespace tuisku {

/// y = A x for each of the vectors that follow one another in x, on a rank that has all the tiles. It reads them
/// twice, however many vectors there are. `work` grows to what it needs.
template <class Real>
void symm(const MatrixTiles<Real>& tiles, const Array<double>& x, const Array<double>& y, Array<Real>& work);

}  // namespace tuisku
