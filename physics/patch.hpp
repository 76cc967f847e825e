// The pieces that conductors' surfaces are made of. Lengths are in the program's units, from the box's low corner.
#pragma once

#include <algorithm>

#include "physics/real3.hpp"

namespace tuisku {

/// What a search along a line returns where it meets nothing.
inline constexpr double never = 1e300;

struct Bounds {
  Real3 low{never, never, never}, high{-never, -never, -never};

  constexpr void include(const Bounds& other) {
    for (int a = 0; a < 3; ++a) {
      low[a] = std::min(low[a], other.low[a]);
      high[a] = std::max(high[a], other.high[a]);
    }
  }
  [[nodiscard]] constexpr Real3 centre() const { return 0.5 * (low + high); }
  [[nodiscard]] constexpr bool overlaps(const Bounds& other) const {
    for (int a = 0; a < 3; ++a)
      if (other.high[a] < low[a] || other.low[a] > high[a]) return false;
    return true;
  }
  /// Whether from + t·step is inside for some t in [first, last]. `slowness` is 1 / step, or zero where that is.
  [[nodiscard]] constexpr bool meets(const Real3& from, const Real3& slowness, double first, double last) const {
    for (int a = 0; a < 3; ++a) {
      if (slowness[a] == 0) {
        if (from[a] < low[a] || from[a] > high[a]) return false;
        continue;
      }
      const double t0 = (low[a] - from[a]) * slowness[a], t1 = (high[a] - from[a]) * slowness[a];
      first = std::max(first, std::min(t0, t1));
      last = std::min(last, std::max(t0, t1));
    }
    return first <= last;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double distance(const Real3& x) const {
    Real3 gap{};
    for (int a = 0; a < 3; ++a) gap[a] = std::max(0.0, std::max(low[a] - x[a], x[a] - high[a]));
    return norm(gap);
  }
};

struct Patch {
  enum class Kind { sphere, disc, tube, triangle };

  Kind kind;
  Real3 origin;  ///< the centre, one end of a tube's axis, or a triangle's first corner
  Real3 u;       ///< a disc's normal, a tube's axis from end to end, or a triangle's first edge
  Real3 v;       ///< a triangle's second edge
  double radius;
  int conductor;
  int copy = 0;  ///< tells a conductor's periodic images from each other

  /// Patches overlap by this share of their size, so that no path slips between two of them.
  static constexpr double overlap = 1e-9;

  /// The smallest t ≥ first at which from + t·step lies on the patch.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double crossing(const Real3& from, const Real3& step, double first) const {
    const Real3 x = from - origin;
    if (kind == Kind::disc || kind == Kind::triangle) {
      const Real3 n = plane_normal();
      const double approach = dot(n, step);
      if (approach == 0) return never;
      const double t = -dot(n, x) / approach;
      return t >= first && covers(x + t * step) ? t : never;
    }
    const Real3 offset = radial(x), pace = radial(step);
    const double a = dot(pace, pace), b = dot(offset, pace);
    const double discriminant = b * b - a * (dot(offset, offset) - radius * radius);
    if (discriminant <= 0) return never;
    for (int side = -1; side <= 1; side += 2) {
      const double t = (side * std::sqrt(discriminant) - b) / a;
      if (t >= first && covers(x + t * step)) return t;
    }
    return never;
  }

  /// A unit normal, to either side, at a point of the patch.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Real3 normal(const Real3& x) const {
    return unit(kind == Kind::disc || kind == Kind::triangle ? plane_normal() : radial(x - origin));
  }

  /// The distance to the whole plane, sphere or endless tube, which is never more than that to the patch.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double least_distance(const Real3& x) const {
    if (kind == Kind::disc || kind == Kind::triangle) return std::abs(dot(normal(x), x - origin));
    return std::abs(norm(radial(x - origin)) - radius);
  }

  [[nodiscard]] Bounds bounds() const {
    Real3 reach{};
    for (int a = 0; a < 3; ++a)
      reach[a] = kind == Kind::sphere ? radius : radius * std::sqrt(std::max(0.0, 1 - u[a] * u[a] / dot(u, u)));
    Bounds all{origin - reach, origin + reach};
    if (has_axis() || kind == Kind::triangle) all.include({origin + u - reach, origin + u + reach});
    if (kind == Kind::triangle) all.include({origin + v, origin + v});
    return all;
  }

  [[nodiscard]] constexpr bool has_axis() const { return kind == Kind::tube; }
  /// The part of a vector that is at right angles to the axis, if there is one.
  [[nodiscard]] constexpr Real3 radial(const Real3& x) const {
    return has_axis() ? x - (dot(x, u) / dot(u, u)) * u : x;
  }

 private:
  [[nodiscard]] constexpr Real3 plane_normal() const { return kind == Kind::disc ? u : cross(u, v); }
  /// Whether a point of the whole plane, sphere or endless tube, measured from the origin, belongs to the patch.
  [[nodiscard]] constexpr bool covers(const Real3& x) const {
    if (kind == Kind::sphere) return true;
    if (kind == Kind::disc) return dot(x, x) <= radius * radius * (1 + overlap);
    if (has_axis()) return dot(x, u) >= -overlap * dot(u, u) && dot(x, u) <= (1 + overlap) * dot(u, u);
    const Real3 n = cross(u, v);
    const double along_u = dot(cross(x, v), n) / dot(n, n), along_v = dot(cross(u, x), n) / dot(n, n);
    return along_u >= -overlap && along_v >= -overlap && along_u + along_v <= 1 + overlap;
  }
};

}  // namespace tuisku
