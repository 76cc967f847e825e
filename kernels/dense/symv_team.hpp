// The SYMV's variants for a GPU.
#pragma once

#include "kernels/dense/symv.hpp"
#include "physics/real3.hpp"

namespace tuisku {

/// A team of four warps takes a strip of columns down a run of tiles, one row to a thread at a time, so that
/// neighbouring threads read neighbouring elements. The column sums stay in registers until the run ends.
///
/// In the fast mode each strip is a team of its own, and a row costs one atomic addition. In the reproducible mode
/// one team does all the strips of its run in turn, and writes two blocks of partial sums for each tile, which
/// `join` adds in a fixed order; they are under 2 % of the bytes.
template <class Stored, int Lanes, int Columns, bool Reproducible>
struct TeamStrips {
  using Real = RealFor<Stored>;
  static constexpr int threads = 4 * Lanes;
  static constexpr int columns = Columns;
  static constexpr int strips = tile_order / columns;
  static constexpr int teams_per_run = Reproducible ? 1 : strips;

  MatrixTiles<Stored> tiles;
  Array<int> order;
  int run_length, row_blocks;
  const Real* x;
  Real *y, *partial;

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    const int first = team.league_rank() / teams_per_run * run_length,
              end = std::min(first + run_length, int(order.size()));
    for (int strip = team.league_rank() % teams_per_run; strip < strips; strip += teams_per_run)
      multiply(team, strip * columns, first, end);
  }

  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Team& team, int first_column, int first, int end) const {
    Real dots[columns] = {};
    for (int k = first; k < end; ++k) {
      const TileIndex at = tiles.index(order(k));
      const int row = at.local_row * tile_order, column = (row_blocks + at.local_column) * tile_order + first_column;
      const Stored* a = tiles.tile(order(k)) + first_column * tile_order;
      Real* const own = partial + (Reproducible ? std::int64_t{2} * k * tile_order : 0);
      for (int i = team.team_rank(); i < tiles.extent(at.row); i += team.team_size()) {
        if (at.row == at.column && i < first_column) continue;
        const Real x_row = x[row + i];
        Real y_row = 0;
        TUISKU_UNROLL
        for (int c = 0; c < columns; ++c) {
          const Real element = a[c * tile_order + i];
          dots[c] += element * x_row;
          y_row += element * x[column + c];
        }
        if constexpr (Reproducible)
          own[i] = first_column == 0 ? y_row : own[i] + y_row;
        else
          add_atomically(y[row + i], y_row);
      }
      if (k + 1 < end && tiles.index(order(k + 1)).column == at.column) continue;
      TUISKU_UNROLL
      for (int c = 0; c < columns; ++c) {
        const Real total = team_sum(team, dots[c]);
        dots[c] = 0;
        if (team.team_rank() != 0) continue;
        if constexpr (Reproducible)
          own[tile_order + first_column + c] = total;
        else
          add_atomically(y[column + c], total);
      }
    }
  }
};

template <class Stored, int Lanes, int Columns, bool Reproducible>
void symv_team(const MatrixTiles<Stored>& tiles, const SymvPlan<RealFor<Stored>>& plan,
               const SymvVectors<RealFor<Stored>>& vectors, int longest_run) {
  using S = TeamStrips<Stored, Lanes, Columns, Reproducible>;
  // Long runs spread the cost of the column sums; a small matrix takes shorter ones, to keep every team busy.
  // The runs set the order of the sums, and which blocks of `partial` stay zero, so a reproducible one is not tuned.
  const int count = int(plan.tiles.size()), longest = Reproducible ? 16 : longest_run;
  const int run_length = std::clamp(count * S::teams_per_run / (4 * worker_count(Variant::team)), 1, longest);
  const Kokkos::TeamPolicy<Device, Kokkos::LaunchBounds<S::threads, 1>> teams(
      ceil_div(count, run_length) * S::teams_per_run, device_is_host ? team_size() : S::threads);
  Kokkos::parallel_for(
      "tuisku::symv::strips", teams,
      S{tiles, plan.tiles, run_length, vectors.row_blocks, vectors.x.data(), vectors.y.data(), plan.partial.data()});
}

}  // namespace tuisku
