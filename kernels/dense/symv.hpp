// The symmetric matrix–vector product over one rank's tiles.
#pragma once

#include <functional>

#include "kernels/dense/tiles.hpp"
#include "kernels/grid/indexed.hpp"
#include "kernels/tuning.hpp"

namespace tuisku {

constexpr Tunable symv_tunable(Precision precision) {
  if (precision == Precision::mixed) return Tunable::symv_mixed;
  return precision == Precision::single ? Tunable::symv_single : Tunable::symv_double;
}

struct SymvMode {
  /// Adds in a fixed order, so that a layout gives the same bits every time. The cpu variant always does.
  bool reproducible = false;
};

/// A vector is held twice: the blocks of this rank's tile rows, then those of its tile columns.
template <class Real>
struct SymvVectors {
  Array<Real> x, y;
  int row_blocks = 0;
};

/// Some of a rank's tiles, with room for the partial sums.
template <class Real>
struct SymvPlan {
  SymvMode mode;
  Array<int> tiles;
  Array<Real> partial;
  SumPlan join;  ///< the blocks of `partial` that add to each block of y
};

/// For the tiles with first_column ≤ column < end_column.
template <class Real>
SymvPlan<Real> plan_symv(const std::vector<TileIndex>& index, int first_column, int end_column,
                         const SymvVectors<Real>& vectors, SymvMode mode);

/// y_rows += T x_columns and y_columns += Tᵀ x_rows over the plan's tiles, and no other block of y is touched. Each
/// stored element is read once and used twice, so the bytes are those of one triangle. The cpu variant's main thread
/// calls `now_and_then` between tiles.
template <class Stored, class Real = RealFor<Stored>>
void symv(
    const MatrixTiles<Stored>& tiles, const SymvPlan<Real>& plan, const SymvVectors<Real>& vectors,
    const std::function<void()>& now_and_then = [] {});

/// Sets both places in x of each entry that is owned by this rank, and zeroes the rest of x and all of y.
/// `owned_block` gives, for each block of x, its place in `owned`, or −1.
template <class Real>
void spread(const Array<double>& owned, const Array<int>& owned_block, const SymvVectors<Real>& vectors);
/// Adds the two places of each entry of y that is owned by this rank. `places` lists two blocks for each block of
/// `owned`.
template <class Real>
void collect(const SymvVectors<Real>& vectors, const Array<int>& places, const Array<double>& owned);

}  // namespace tuisku
