// The SYMV's shape for a GPU.
#pragma once

#include "kernels/dense/symv.hpp"
#include "physics/real3.hpp"

namespace tuisku {

/// A team takes a strip of columns through several tiles, one row to a thread at a time, so that neighbouring
/// threads read neighbouring elements. Column sums stay in registers; each row costs one atomic addition.
template <class Real>
struct TeamStrips {
  static constexpr int columns = sizeof(Real) == 8 ? 32 : 16;
  static constexpr int strips_per_tile = tile_order / columns;
  static constexpr int tiles_per_team = 8;

  Tiles<Real> tiles;
  const Real* x;
  Real* y;
  int row_blocks;

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    const int first_column = team.league_rank() % strips_per_tile * columns;
    const int first = team.league_rank() / strips_per_tile * tiles_per_team;
    const int end = std::min(first + tiles_per_team, int(tiles.index.size()));
    Real dots[columns] = {};
    for (int n = first; n < end; ++n) {
      const TileIndex at = tiles.index(n);
      const std::int64_t row = std::int64_t{at.local_row} * tile_order;
      const std::int64_t column = std::int64_t{row_blocks + at.local_column} * tile_order + first_column;
      const Real* a = tiles.tile(n) + first_column * tile_order;
      const int end_row = tiles.extent(at.row);
      for (int i = (at.row == at.column ? first_column : 0) + team.team_rank(); i < end_row; i += team.team_size()) {
        const Real x_row = x[row + i];
        Real y_row = 0;
        TUISKU_UNROLL
        for (int c = 0; c < columns; ++c) {
          const Real element = a[c * tile_order + i];
          dots[c] += element * x_row;
          y_row += element * x[column + c];
        }
        Kokkos::atomic_add(y + row + i, y_row);
      }
      if (n + 1 < end && tiles.index(n + 1).column == at.column) continue;
      TUISKU_UNROLL
      for (int c = 0; c < columns; ++c) {
        Real total = dots[c];
        team.team_reduce(Kokkos::Sum<Real>(total));
        if (team.team_rank() == 0) Kokkos::atomic_add(y + column + c, total);
        dots[c] = 0;
      }
    }
  }
};

template <class Real>
void symv_team(const Tiles<Real>& tiles, const SymvVectors<Real>& vectors) {
  using S = TeamStrips<Real>;
  Kokkos::deep_copy(vectors.y, Real{0});
  const int teams = ceil_div(int(tiles.index.size()), S::tiles_per_team) * S::strips_per_tile;
  Kokkos::parallel_for("tuisku::symv::strips", Teams(teams, team_size()),
                       S{tiles, vectors.x.data(), vectors.y.data(), vectors.row_blocks});
}

}  // namespace tuisku
