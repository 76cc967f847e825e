// The SYMV's variant for a GPU.
#pragma once

#include "kernels/dense/symv.hpp"
#include "kernels/warp.hpp"

namespace tuisku {

/// In the reproducible mode a warp has half a tile. A tile's partial sums are then three blocks: those of the rows from
/// each half, and those of the columns. `join` adds them in a fixed order.
inline constexpr int reproducible_columns = tile_order / 2, partial_blocks = 3;

/// A warp takes neighbouring columns of one tile, which are one run of memory, in loads of 16 bytes. A lane has eight
/// rows, whose sums stay in its registers to the end. It needs no barrier and no scratch memory.
template <class Stored, int Packets, bool Reproducible>
struct WarpColumns {
  using Real = RealFor<Stored>;
  struct alignas(16) Packet {
    std::conditional_t<is_mixed<Stored>, std::uint32_t, Stored> words[16 / sizeof(Real)];

    KOKKOS_FORCEINLINE_FUNCTION Real operator[](int k) const {
      if constexpr (is_mixed<Stored>)
        return Bfloat16::of_pair(words[k / 2], k % 2);
      else
        return words[k];
    }
  };
  static constexpr int rows = tile_order / warp_lanes, in_packet = 16 / sizeof(Stored);
  static constexpr int column_packets = rows / in_packet, columns_at_once = Packets / column_packets;

  const Stored* values;
  const TileIndex* index;
  const int* order;
  int warps, warps_per_tile, row_blocks;
  const Real* x;
  Real *y, *partial;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int warp = team.league_rank() * (team.team_size() / warp_lanes) + team.team_rank() / warp_lanes;
    if (warp >= warps) return;
    const int lane = team.team_rank() % warp_lanes, place = warp / warps_per_tile, part = warp % warps_per_tile;
    const int tile = order[place], width = tile_order / warps_per_tile;
    const int row = index[tile].local_row * tile_order, column = (row_blocks + index[tile].local_column) * tile_order;
    const auto own_row = [lane](int k) { return (k / in_packet * warp_lanes + lane) * in_packet + k % in_packet; };
    Real* const own = partial + (Reproducible ? std::int64_t{partial_blocks} * place * tile_order : 0);

    Real x_rows[rows], y_rows[rows] = {};
    TUISKU_UNROLL
    for (int k = 0; k < rows; ++k) x_rows[k] = x[row + own_row(k)];
    for (int first = part * width; first < (part + 1) * width; first += columns_at_once) {
      const auto* packets = reinterpret_cast<const Packet*>(values + tile * tile_size + first * tile_order) + lane;
      const Real total = multiply(packets, x_rows, x + column + first, y_rows, lane);
      constexpr int lanes_per_column = warp_lanes / columns_at_once;
      if (lane % lanes_per_column != 0) continue;
      if constexpr (Reproducible)
        own[2 * tile_order + first + lane / lanes_per_column] = total;
      else
        add_atomically(y[column + first + lane / lanes_per_column], total);
    }
    TUISKU_UNROLL
    for (int k = 0; k < rows; ++k) {
      if constexpr (Reproducible)
        own[part * tile_order + own_row(k)] = y_rows[k];
      else
        add_atomically(y[row + own_row(k)], y_rows[k]);
    }
  }

  /// Adds a few columns to the rows' sums. The lanes are dealt to those columns in turn, and each returns the sum of
  /// its own.
  KOKKOS_FORCEINLINE_FUNCTION static Real multiply(const Packet* packets, const Real (&x_rows)[rows],
                                                   const Real* x_columns, Real (&y_rows)[rows], int lane) {
    Packet loaded[Packets];
    TUISKU_UNROLL
    for (int p = 0; p < Packets; ++p) loaded[p] = packets[p * warp_lanes];
    Real dots[columns_at_once] = {};
    TUISKU_UNROLL
    for (int c = 0; c < columns_at_once; ++c) {
      const Real factor = x_columns[c];
      TUISKU_UNROLL
      for (int k = 0; k < rows; ++k) {
        const Real element = loaded[c * column_packets + k / in_packet][k % in_packet];
        dots[c] += element * x_rows[k];
        y_rows[k] += element * factor;
      }
    }
    // The columns share their shuffles: at each, a lane passes on half of its sums and keeps the other half.
    TUISKU_UNROLL
    for (int apart = warp_lanes / 2; apart > 0; apart /= 2) {
      const int kept = columns_at_once * apart / warp_lanes;
      const bool upper = (lane & apart) != 0;
      if (kept == 0) dots[0] += from_partner(dots[0], apart);
      TUISKU_UNROLL
      for (int c = 0; c < columns_at_once / 2; ++c) {
        if (c >= kept) continue;
        const Real low = dots[c], high = dots[c + kept];  // a choice between elements would put the array in memory
        dots[c] = (upper ? high : low) + from_partner(upper ? low : high, apart);
      }
    }
    return dots[0];
  }
};

template <class Stored, int Packets, bool Reproducible>
void launch_warps(const MatrixTiles<Stored>& tiles, const SymvPlan<RealFor<Stored>>& plan,
                  const SymvVectors<RealFor<Stored>>& vectors, int columns, int threads) {
  const int warps_per_tile = tile_order / columns, warps = int(plan.tiles.size()) * warps_per_tile;
  launch("tuisku::symv::strips", Teams<device_team_size>(ceil_div(warps, threads / warp_lanes), threads),
         WarpColumns<Stored, Packets, Reproducible>{tiles.values.data(), tiles.index.data(), plan.tiles.data(), warps,
                                                    warps_per_tile, vectors.row_blocks, vectors.x.data(),
                                                    vectors.y.data(), plan.partial.data()});
}

template <class Real>
void join(const SymvPlan<Real>& plan, Real* y) {
  const int *targets = plan.join.targets.data(), *first = plan.join.first.data(), *slots = plan.join.slots.data();
  const Real* partial = plan.partial.data();
  for_each_piece(
      "tuisku::symv::join", int(plan.join.targets.size()) * tile_order, KOKKOS_LAMBDA(int n) {
        const int block = n / tile_order, i = n % tile_order;
        Real total = 0;
        for (int k = first[block]; k < first[block + 1]; ++k) total += partial[std::int64_t{slots[k]} * tile_order + i];
        y[targets[block] * tile_order + i] += total;
      });
}

/// The parameters set the order of the sums, so a reproducible product is not tuned.
template <class Stored>
void symv_team(const MatrixTiles<Stored>& tiles, const SymvPlan<RealFor<Stored>>& plan,
               const SymvVectors<RealFor<Stored>>& vectors, const TunedParameters& parameters) {
  const int threads = parameters[knob::symv_team_size];
  if (plan.mode.reproducible) {
    launch_warps<Stored, 8, true>(tiles, plan, vectors, reproducible_columns, threads);
    return join(plan, vectors.y.data());
  }
  // Many columns spread the cost of the rows' atomics. A small matrix takes fewer, to keep the device busy.
  constexpr int least_columns = 16;
  int columns = parameters[knob::columns_per_warp];
  while (columns > least_columns &&
         std::int64_t(plan.tiles.size()) * tile_order / columns * warp_lanes < device_threads() / 4)
    columns /= 2;
  (parameters[knob::loads_per_thread] == 16 ? launch_warps<Stored, 16, false>
                                            : launch_warps<Stored, 8, false>)(tiles, plan, vectors, columns, threads);
}

}  // namespace tuisku
