// The field near a wire that is thinner than a cell. The grid smooths the wire's charge over the cells around it. So
// within a few cells, orbits take off what the grid makes of that charge, and add its true field.
#pragma once

#include "physics/patch.hpp"
#include "physics/push.hpp"

namespace tuisku {

struct LocalField {
  double potential = 0;
  Real3 gradient{};
};

/// Which particles of a species a wire takes, of those that are bound to it.
struct BoundRule {
  double time_to_fall = 0;  ///< after a particle has passed an end; zero if it takes them all
  double blur = 0;          ///< what noise has taken from the square of such a particle's speed
};

/// In lengths. Places are measured from the start of its axis.
struct WireShape {
  Real3 along;  ///< a unit vector
  double length, radius;
  double before, after;          ///< how far its charge goes on past each end, where the box has cut it
  std::array<double, 2> way_in;  ///< from each end to where particles can come along it; `never` if it is endless
  double reach, fade;            ///< the true field fades out over the last `fade` of this distance from the axis
  int stations;                  ///< that divide it evenly, and each have a line charge
  int conductor;

  /// From the nearest point of its axis.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Real3 offset(const Real3& x) const {
    return x - std::min(std::max(dot(x, along), -before), length + after) * along;
  }

  /// Whether a particle at x can have come from afar, where the square of its speed was less by `escape`. One that is
  /// bound only across the wire must have just come past an end.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_from_afar(const Real3& x, const Real3& v, double escape,
                                                         const BoundRule& rule) const {
    const double pace = dot(v, along), way = pace > 0 ? way_in[0] + dot(x, along) : way_in[1] + length - dot(x, along);
    return dot(v, v) + (way < std::abs(pace) * rule.time_to_fall ? rule.blur : -pace * pace) >= escape;
  }

  /// Of a unit line charge on the part of the axis from `first` to `last`. Inside the radius it is that of a tube.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION LocalField field_of(double first, double last, const Real3& x) const {
    const double s = dot(x, along);
    const Real3 across = x - s * along;
    const bool is_outside = dot(across, across) > radius * radius;
    const double squared = is_outside ? dot(across, across) : radius * radius;
    // The potential is ln(1 + 2L/e)/4π, where e is the excess of the distances to the two ends over the length L.
    double excess = 0, by_radius = 0, by_axis = 0;
    TUISKU_UNROLL
    for (int end = 0; end < 2; ++end) {
      const double inward = end == 0 ? s - first : last - s, distance = std::sqrt(squared + inward * inward);
      const double own = inward > 0 ? squared / (distance + inward) : distance - inward;
      excess += own;
      by_radius += 1 / distance;
      by_axis += (end == 0 ? -own : own) / distance;
    }
    const double twice = 2 * (last - first), slope = -twice / (4 * pi * excess * (excess + twice));
    return {std::log(1 + twice / excess) / (4 * pi), slope * ((is_outside ? by_radius : 0) * across + by_axis * along)};
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION LocalField field(const Real3& x) const {
    return field_of(-before, length + after, x);
  }
};

/// A wire, as one cell sees it.
struct NearbyWire {
  Real3 start;                 ///< of its axis, from the cell's low corner
  std::array<double, 8> grid;  ///< the coefficients of the potential that the grid gives a unit line charge on it
  int shape;
  int first_station;
};

/// What wires add to the grid's mean field at a place. The gradient is per unit length.
struct WireField : LocalField {
  double distance = never;  ///< from the nearest one's axis, and at least its radius
  Real3 outward{};
  int conductor = -1;

  [[nodiscard]] constexpr bool exists() const { return conductor >= 0; }

  /// At the place p in the cell. `charges` has the line charge of each station.
  template <class Charges>
  KOKKOS_INLINE_FUNCTION void add(const WireShape& shape, const NearbyWire& wire, Charges charges, const Real3& p,
                                  const Real3& h) {
    const Real3 x = p * h - wire.start, offset = shape.offset(x);
    const double apart = std::max(norm(offset), shape.radius);
    const Real3 away = (1 / apart) * offset;
    if (apart < distance) {
      distance = apart;
      outward = away;
      conductor = shape.conductor;
    }
    const double t = std::min((shape.reach - apart) / shape.fade, 1.0);
    if (t <= 0) return;
    const double share = t * t * (3 - 2 * t), share_slope = -6 * t * (1 - t) / shape.fade;

    const double per_length = shape.stations / shape.length, place = dot(x, shape.along) * per_length - 0.5;
    const double within = std::min(std::max(place, 0.0), shape.stations - 1.0);
    const int station = wire.first_station + int(within);
    const double rise = place == within && within < shape.stations - 1 ? charges[station + 1] - charges[station] : 0;
    const double charge = charges[station] + rise * (within - int(within));

    const LocalField own = shape.field(x);
    const double missing = own.potential - cell_potential(wire.grid.data(), p);
    potential += charge * share * missing;
    gradient = gradient + (charge * share) * (own.gradient - cell_gradient(wire.grid.data(), p) / h) +
               (charge * share_slope * missing) * away + (rise * per_length * share * missing) * shape.along;
  }
};

}  // namespace tuisku
