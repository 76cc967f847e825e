// One particle in the field of one cell.
#pragma once

#include "physics/vec.hpp"

namespace tuisku {

/// Position in global cell coordinates, velocity in the program's units.
struct Particle {
  Real3 x, v;
};

/// What the step needs to know of one kind of macro-particle.
struct Species {
  double charge, mass;
  Real3 half_kick;  ///< (q/2m) E of the uniform electric field
  Real3 gyration;   ///< (q/2m) B
};

/// α = (I − [·×b])⁻¹, stored by diagonals so that applying it takes two rotations.
struct Rotation {
  Vec diagonal, above, below;

  KOKKOS_INLINE_FUNCTION explicit Rotation(const Real3& gyration) {
    const Vec b = to_vec(gyration);
    const double scale = 1 / (1 + sum(b * b));
    diagonal = scale * (Vec{1, 1, 1, 0} + b * b);
    above = scale * (b * next(b) + previous(b));
    below = scale * (b * previous(b) - next(b));
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec operator()(Vec u) const {
    return diagonal * u + above * next(u) + below * previous(u);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double entry(int row, int column) const {
    if (row == column) return diagonal[row];
    return column == next_axis(row) ? above[row] : below[row];
  }
};

/// The exact gradient of a trilinear potential in one cell. Along each axis it is bilinear in the other two.
struct CellGradient {
  Vec constant, along_next, along_previous, along_both;

  /// From the potential at the corners, numbered x + 2y + 4z; each component is multiplied by `scale`.
  KOKKOS_FORCEINLINE_FUNCTION static CellGradient of(std::array<double, 8> f, Vec scale) {
    TUISKU_UNROLL
    for (int bit = 1; bit < 8; bit *= 2) {
      TUISKU_UNROLL
      for (int m = 0; m < 8; ++m)
        if ((m & bit) != 0) f[m] -= f[m - bit];
    }
    const Vec mixed{f[3], f[6], f[5], 0};
    return {scale * Vec{f[1], f[2], f[4], 0}, scale * mixed, scale * previous(mixed), f[7] * scale};
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec operator()(Vec p) const {
    const Vec a = next(p), b = previous(p);
    return (constant + a * along_next) + b * (along_previous + a * along_both);
  }
};

/// The new velocity of a particle, how far it moves in cells, and its share of the work identity.
struct Move {
  Vec v, distance, work;
};

/// v ← 2α(v − (q/2m)(∇φ − E)) − v, then a whole step along v.
template <bool Implicit, bool Magnetized>
struct Kick {
  static constexpr bool stopped_by_surfaces = false;

  KOKKOS_INLINE_FUNCTION Kick(const Species& species, const Real3& inverse_h, double /*strength*/)
      : gradient_scale(to_vec((species.charge / species.mass) * inverse_h)),
        inverse_h_(to_vec(inverse_h)),
        uniform_kick_(to_vec(2 * species.half_kick)),
        alpha_(species.gyration) {}

  /// `fall` is (q/m)∇φ. Summed and multiplied by m/2, `work` is the new kinetic energy less what the uniform
  /// field gave, and less the term that the explicit scheme's identity has beside φ·J.
  KOKKOS_FORCEINLINE_FUNCTION Move operator()(Vec v, Vec fall) const {
    Vec after = v + (uniform_kick_ - fall);
    if constexpr (Magnetized) after = alpha_(v + after) - v;
    Vec work = after * after - uniform_kick_ * (v + after);
    if constexpr (!Implicit) work = work - fall * (Magnetized ? alpha_(fall) : fall);
    return {after, after * inverse_h_, work};
  }

  Vec gradient_scale;

 private:
  Vec inverse_h_, uniform_kick_;
  Rotation alpha_;
};

/// The Gauss correction's move: −g (q/m) ∇ψ, at most a quarter cell, with the velocity unchanged.
struct Shift {
  static constexpr bool stopped_by_surfaces = true;

  KOKKOS_INLINE_FUNCTION Shift(const Species& species, const Real3& inverse_h, double strength)
      : gradient_scale(to_vec((-strength * species.charge / species.mass) * (inverse_h * inverse_h))) {}

  KOKKOS_FORCEINLINE_FUNCTION Move operator()(Vec v, Vec distance) const {
    constexpr double limit = 0.25;
    const double squared = sum(distance * distance);
    return {v, squared > limit * limit ? (limit / std::sqrt(squared)) * distance : distance, Vec{}};
  }

  Vec gradient_scale;
};

}  // namespace tuisku
