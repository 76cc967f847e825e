// The thin wires around a rank's cells, as particles see them.
#pragma once

#include "kernels/grid/block.hpp"
#include "physics/wire.hpp"

namespace tuisku {

/// Null without wires.
struct Wires {
  Pointer<const int> first{};  ///< the cell at a sheath's node n has nearby[first[n]], … up to first[n + 1]
  Pointer<const NearbyWire> nearby{};
  Pointer<const WireShape> shapes{};
  Pointer<const double> charges{};   ///< for each length, at each station
  Pointer<const BoundRule> rules{};  ///< of each species
  double plasma_potential = 0;
  Real3 h{};

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool exist() const { return bool(first); }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool are_near(int node) const {
    return exist() && first[node] < first[node + 1];
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION WireField field(int node, const Real3& p) const {
    WireField sum;
    if (!exist()) return sum;
    for (int n = first[node]; n < first[node + 1]; ++n) sum.add(shapes[nearby[n].shape], nearby[n], charges, p, h);
    return sum;
  }

  /// Whether a conductor turns back a particle that meets it at a potential, since only noise can have brought it.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool turn_back(int conductor, int species, int node, const Real3& p,
                                                      const Real3& v, double twice_ratio, double potential) const {
    if (!exist() || rules[species].time_to_fall == 0) return false;
    for (int n = first[node]; n < first[node + 1]; ++n)
      if (const WireShape& shape = shapes[nearby[n].shape]; shape.conductor == conductor)
        return !shape.is_from_afar(p * h - nearby[n].start, v, twice_ratio * (plasma_potential - potential),
                                   rules[species]);
    return false;
  }
};

/// The surface points of a wire at one place along it.
struct WireStation {
  int number;  ///< among the line charges
  int conductor;
  int first_point, points;
  double motion;       ///< what a uniform electric field adds to their potentials, together
  double capacitance;  ///< 1/Z of each, over the station's length
};

/// A point's charge is (V − Rφ)/Z, so the line charges follow from the potentials alone. `points` are in the layout's
/// cells.
void measure_line_charges(const Array<WireStation>& stations, const Array<Real3>& points, const Layout& layout,
                          const Array<double>& potential, const Array<double>& of_conductors,
                          const Array<double>& charges);

}  // namespace tuisku
