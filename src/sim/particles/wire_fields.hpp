// The true field of the thin wires around a rank's cells.
#pragma once

#include "kernels/particles/surfaces/wires.hpp"
#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

class WireFields {
 public:
  /// A cell's field needs the potential within so many of the longest edges.
  static constexpr double margin = 7;

  /// For the cells of a sheath's layout.
  WireFields(const Problem& problem, const Bodies& bodies, const Layout& layout);

  [[nodiscard]] Wires view() const {
    return {
        pointer(first_), pointer(nearby_), pointer(shapes_), pointer(charges_), pointer(rules_), plasma_potential_, h_};
  }
  /// From the mean potentials of the layout's nodes and of the conductors.
  void update(const Vector& potential, const Vector& of_conductors) const {
    measure_line_charges(stations_, points_, layout_, potential, of_conductors, charges_);
  }

 private:
  Layout layout_;
  Real3 h_;
  double plasma_potential_;
  Array<BoundRule> rules_;
  Array<int> first_;
  Array<NearbyWire> nearby_;
  Array<WireShape> shapes_;
  Array<WireStation> stations_;
  Array<Real3> points_;
  Vector charges_;
};

}  // namespace tuisku
