// A particle in the field of its cell. T is a double, or a vector of doubles with a particle in each lane.
#pragma once

#include "physics/real3.hpp"

namespace tuisku {

/// Position in global cell coordinates, velocity in the program's units.
struct Particle {
  Real3 x, v;
};

/// What the step needs to know of one kind of macro-particle.
struct Species {
  double charge, mass;
  Real3 half_kick;  ///< (q/2m) E of the uniform electric field
  Real3 gyration;   ///< (q/2m) B of the uniform magnetic field
  double turn = 0;  ///< q/4m, for one that varies and is in the deck's unit
};

/// α = (I − [·×b])⁻¹
struct Rotation {
  Real3 rows[3];

  constexpr explicit Rotation(const Real3& b) : rows{} {
    for (int a = 0; a < 3; ++a) {
      Real3 axis{};
      axis[a] = 1;
      rows[a] = (1 / (1 + dot(b, b))) * (axis + cross(b, axis) + b[a] * b);
    }
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Triple<T> operator()(const Triple<T>& u) const {
    return {dot(rows[0], u), dot(rows[1], u), dot(rows[2], u)};
  }
};

/// From a potential at a cell's corners, numbered x + 2y + 4z, to its coefficients of 1, x, y, xy, z, xz, yz and xyz.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void to_coefficients(T* f) {
  TUISKU_UNROLL
  for (int bit = 1; bit < 8; bit *= 2) {
    TUISKU_UNROLL
    for (int m = 0; m < 8; ++m)
      if ((m & bit) != 0) f[m] -= f[m - bit];
  }
}

/// The potential at the place p in a cell with the coefficients f.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T cell_potential(const T* f, const Triple<T>& p) {
  return f[0] + f[1] * p[0] + (f[2] + f[3] * p[0]) * p[1] + (f[4] + f[5] * p[0] + (f[6] + f[7] * p[0]) * p[1]) * p[2];
}

/// The exact gradient, per cell, at the place p in a cell with the coefficients f.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Triple<T> cell_gradient(const T* f, const Triple<T>& p) {
  const T xy = f[3] + f[7] * p[2];
  return {f[1] + f[5] * p[2] + xy * p[1], f[2] + f[6] * p[2] + xy * p[0],
          f[4] + f[6] * p[1] + (f[5] + f[7] * p[1]) * p[0]};
}

/// The new velocity of a particle, how far it moves in cells, and its share of the work identity.
template <class T>
struct Move {
  Triple<T> v, distance;
  T work;
};

/// v ← 2α(v − (q/2m)(∇φ − E)) − v, then a whole step along v.
template <bool Implicit, bool Magnetized>
class Kick {
 public:
  KOKKOS_INLINE_FUNCTION Kick(const Species& species, const Real3& inverse_h)
      : scale_((species.charge / species.mass) * inverse_h),
        inverse_h_(inverse_h),
        uniform_kick_(2 * species.half_kick),
        alpha_(species.gyration) {}

  /// Summed and multiplied by m/2, `work` is the new kinetic energy less what the uniform field gave, and less the
  /// term that the explicit scheme's identity has beside φ·J.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Move<T> operator()(const Triple<T>& v, const Triple<T>& gradient) const {
    const Triple<T> fall = scale_ * gradient;
    Triple<T> after = v + (uniform_kick_ - fall);
    if constexpr (Magnetized) after = alpha_(v + after) - v;
    T work = dot(after, after) - dot(uniform_kick_, v + after);
    if constexpr (!Implicit) work -= dot(fall, Magnetized ? alpha_(fall) : fall);
    return {after, inverse_h_ * after, work};
  }

 private:
  Real3 scale_, inverse_h_, uniform_kick_;
  Rotation alpha_;
};

/// A step's motion.
template <class Kicker>
struct KickAndMove {
  static constexpr bool is_shift = false, turns = false;

  using OfSpecies = Kicker;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION OfSpecies of(const Species& species, const Real3& inverse_h) const {
    return Kicker(species, inverse_h);
  }
};

/// The Gauss correction's motion: −g (q/m) ∇ψ, at most a quarter cell along each axis, with the velocity unchanged.
struct Shift {
  static constexpr bool is_shift = true, turns = false;

  double strength;  ///< g

  struct OfSpecies {
    Real3 scale;

    template <class T>
    KOKKOS_FORCEINLINE_FUNCTION Move<T> operator()(const Triple<T>& v, const Triple<T>& gradient) const {
      const T limit = T{} + 0.25;
      Triple<T> d = scale * gradient;
      TUISKU_UNROLL
      for (int a = 0; a < 3; ++a) d[a] = d[a] > limit ? limit : (d[a] < -limit ? -limit : d[a]);
      return {v, d, T{}};
    }
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION OfSpecies of(const Species& species, const Real3& inverse_h) const {
    return {(-strength * species.charge / species.mass) * (inverse_h * inverse_h)};
  }
};

}  // namespace tuisku
