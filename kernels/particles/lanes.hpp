// Vectors with a particle in each lane, and the turn between them and one vector for each particle.
#pragma once

#ifdef __AVX__
#include <immintrin.h>
#endif

#include "kernels/simd.hpp"
#include "physics/real3.hpp"

namespace tuisku {

using Lanes = Simd<double>;
using IntLanes = Simd<int, simd_bytes / 2>;
using LaneMask = Simd<std::int64_t>;  ///< what comparing Lanes gives
inline constexpr int lanes = simd_bytes / sizeof(double);

template <int... Lane>
LaneMask lane_bits(std::integer_sequence<int, Lane...> /*lanes*/) {
  return LaneMask{(std::int64_t{1} << Lane)...};
}
/// Bit l in lane l.
inline LaneMask lane_bits() { return lane_bits(std::make_integer_sequence<int, lanes>{}); }

/// The lanes in which a comparison holds.
inline std::int64_t to_bits(LaneMask mask) { return lane_sum(mask & lane_bits()); }

/// Written lane by lane, which compilers turn into one instruction, where GCC 12 splits the built-in conversion.
template <int... Lane>
[[gnu::always_inline]] inline Lanes to_lanes(IntLanes index, std::integer_sequence<int, Lane...> /*lanes*/) {
  return Lanes{double(index[Lane])...};
}
[[gnu::always_inline]] inline Lanes to_lanes(IntLanes index) {
  return to_lanes(index, std::make_integer_sequence<int, lanes>{});
}

/// Of values from 0 to 2³¹.
[[gnu::always_inline]] inline Lanes whole_part(Lanes x) {
#if defined(__AVX512F__)
  return _mm512_floor_pd(x);
#elif defined(__AVX__)
  return _mm256_floor_pd(x);
#else
  return to_lanes(__builtin_convertvector(x, IntLanes));
#endif
}

template <class Values, int... Lane>
[[gnu::always_inline]] inline Lanes gather(Values values, IntLanes index,
                                           std::integer_sequence<int, Lane...> /*lanes*/) {
  return Lanes{values[index[Lane]]...};
}
template <class Values>
[[gnu::always_inline]] inline Lanes gather(Values values, IntLanes index) {
  return gather(values, index, std::make_integer_sequence<int, lanes>{});
}

/// Swaps the off-diagonal blocks of `Size` lanes between rows that lie `Size` apart.
template <int Size, int... Lane>
[[gnu::always_inline]] inline void swap_blocks(Lanes* rows, std::integer_sequence<int, Lane...> sequence) {
  TUISKU_UNROLL
  for (int r = 0; r < lanes; ++r) {
    if ((r & Size) != 0) continue;
    const Lanes a = rows[r], b = rows[r + Size];
    rows[r] = __builtin_shufflevector(a, b, ((Lane & Size) != 0 ? lanes + Lane - Size : Lane)...);
    rows[r + Size] = __builtin_shufflevector(a, b, ((Lane & Size) != 0 ? lanes + Lane : Lane + Size)...);
  }
  if constexpr (2 * Size < lanes) swap_blocks<2 * Size>(rows, sequence);
}

[[gnu::always_inline]] inline void transpose(Lanes* rows) {
  swap_blocks<1>(rows, std::make_integer_sequence<int, lanes>{});
}

#if defined(__AVX__) && !defined(__AVX512F__)

// Loads of half a vector spare the shuffles across its halves, which are slow on Zen 3.

[[gnu::always_inline]] inline void interleave(Lanes& a, Lanes& b) {
  const Lanes low = _mm256_unpacklo_pd(a, b);
  b = _mm256_unpackhi_pd(a, b);
  a = low;
}

/// columns[k][l] = row(l)[k], for a square of lanes.
template <class Row>
[[gnu::always_inline]] inline void load_columns(Row row, Lanes* columns) {
  TUISKU_UNROLL
  for (int k = 0; k < lanes; k += 2) {
    columns[k] = _mm256_loadu2_m128d(row(2) + k, row(0) + k);
    columns[k + 1] = _mm256_loadu2_m128d(row(3) + k, row(1) + k);
    interleave(columns[k], columns[k + 1]);
  }
}

#else

template <class Row>
[[gnu::always_inline]] inline void load_columns(Row row, Lanes* columns) {
  TUISKU_UNROLL
  for (int l = 0; l < lanes; ++l) columns[l] = load(row(l));
  transpose(columns);
}

#endif

/// Eight doubles, a cache line.
struct alignas(64) Record {
  double value[8];
};

/// fields[k][l] = table[index[l]].value[k]. Whole loads and a transposition beat the gather instructions.
[[gnu::always_inline]] inline void gather_records(const Record* table, const int* index, Lanes* fields) {
  TUISKU_UNROLL
  for (int first = 0; first < 8; first += lanes)
    load_columns([=](int l) { return table[unsigned(index[l])].value + first; }, fields + first);
}

/// The other way, which overwrites the fields.
[[gnu::always_inline]] inline void scatter_records(Lanes* fields, const int* index, Record* table) {
  TUISKU_UNROLL
  for (int first = 0; first < 8; first += lanes) {
    transpose(fields + first);
    TUISKU_UNROLL
    for (int l = 0; l < lanes; ++l) store(table[index[l]].value + first, fields[first + l]);
  }
}

/// records[l].value[k] = fields[k][l], which overwrites the fields.
[[gnu::always_inline]] inline void store_records(Lanes* fields, Record* records) {
  TUISKU_UNROLL
  for (int first = 0; first < 8; first += lanes) {
    transpose(fields + first);
    TUISKU_UNROLL
    for (int l = 0; l < lanes; ++l) store(records[l].value + first, fields[first + l]);
  }
}

}  // namespace tuisku
