// A magnetic field that varies, as particles read it: trilinear in each cell.
#pragma once

#include "kernels/particles/cell_field.hpp"
#include "physics/magnet.hpp"
#if TUISKU_CPU_VARIANT
#include "kernels/particles/lanes.hpp"
#include "kernels/particles/store/tile_frame.hpp"
#include "physics/vec.hpp"
#endif

namespace tuisku {

struct MagneticField {
  Layout layout{};
  Pointer<const double> components{};  ///< three arrays over the nodes, or null for no such field

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool exists() const { return bool(components); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Corners coefficients(int axis, const Int3& cell) const {
    return coefficients_in(components + std::ptrdiff_t{axis} * layout.size(), layout, cell);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real3 at(const Real3& x) const {
    const Int3 cell = cell_of(x);
    Real3 field{};
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) field[a] = cell_potential(coefficients(a, cell).data(), x - to_real(cell));
    return field;
  }
};

/// A step's motion in it.
template <class Kicker>
struct KickAndTurn {
  static constexpr bool is_shift = false, turns = true;

  using OfSpecies = KickBetweenTurns<Kicker>;

  MagneticField field;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION OfSpecies of(const Species& species, const Real3& inverse_h) const {
    return {species, inverse_h};
  }
};

#if TUISKU_CPU_VARIANT
/// The coefficients of all cells of a tile, with a component in each lane.
class MagneticTile {
 public:
  void read(const MagneticField& field, const Tiling& tiling, const TileFrame& frame) {
    for (int n = 0; n < tiling.cells_per_tile(); ++n) {
      const Int3 cell = tiling.cell(frame.box, n);
      std::array<Corners, 3> f{};
      for (int a = 0; a < 3 && frame.box.contains(cell); ++a) f[a] = field.coefficients(a, cell);
      for (int k = 0; k < 8; ++k) coefficients_[n][k] = Vec{f[0][k], f[1][k], f[2][k], 0};
    }
  }

  /// At the first places of a page, in whole vectors. A loop of its own leaves the turn's enough registers.
  [[gnu::always_inline]] void interpolate(const int* cells, const double (&place)[3][Page::size], int size,
                                          double (&field)[3][Page::size]) const {
    for (int i = 0; i < ceil_div(size, lanes) * lanes; ++i) {
      const Vec* f = coefficients_[cells[i]];
      const double x = place[0][i], y = place[1][i], z = place[2][i];
      const Vec sum = f[0] + x * f[1] + y * (f[2] + x * f[3]) + z * (f[4] + x * f[5] + y * (f[6] + x * f[7]));
      TUISKU_UNROLL
      for (int a = 0; a < 3; ++a) field[a][i] = sum[a];
    }
  }

 private:
  Vec coefficients_[Tiling::most_cells][8];
};
#endif

}  // namespace tuisku
