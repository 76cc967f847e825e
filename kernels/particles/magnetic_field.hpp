// A magnetic field that varies, as particles read it: trilinear in each cell.
#pragma once

#include "kernels/particles/cell_field.hpp"
#include "physics/magnet.hpp"
#if TUISKU_CPU_VARIANT
#include "kernels/particles/lanes.hpp"
#include "kernels/particles/store/tile_frame.hpp"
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
/// The coefficients of all cells of a tile, for a particle in each lane.
class MagneticTile {
 public:
  void read(const MagneticField& field, const Tiling& tiling, const TileFrame& frame) {
    for (int n = 0; n < tiling.cells_per_tile(); ++n) {
      const Int3 cell = tiling.cell(frame.box, n);
      for (int a = 0; a < 3; ++a) {
        const Corners f = frame.box.contains(cell) ? field.coefficients(a, cell) : Corners{};
        std::copy(f.begin(), f.end(), records_[a][n].value);
      }
    }
  }

  [[gnu::always_inline]] Triple<Lanes> at(const int* cells, const Triple<Lanes>& p) const {
    Triple<Lanes> field;
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      Lanes f[8];
      gather_records(records_[a], cells, f);
      field[a] = cell_potential(f, p);
    }
    return field;
  }

 private:
  Record records_[3][Tiling::most_cells];
};
#endif

}  // namespace tuisku
