// A cell's sums over its particles, and its share of Σ qS, J and M that follows from them.
//
// With p a particle's place in the cell, a and b the two rotations of p, and s = ab, every sum is a Vec.
// They are moments of the monomials 1, x, y, xy, z, xz, yz, xyz, which `to_corners` turns into those of the shapes.
#pragma once

#include "physics/push.hpp"
#include "physics/vec.hpp"

namespace tuisku {

/// Which sums a deposit takes: those of J and M (implicit), or of J and Σ qS (explicit).
struct DepositKind {
  bool implicit, magnetized;

  [[nodiscard]] constexpr int slots() const { return implicit ? (magnetized ? 12 : 10) : 7; }
  /// α differs between species and enters M only at assembly, so a magnetized M needs their sums apart.
  [[nodiscard]] constexpr bool per_species() const { return implicit && magnetized; }
};

namespace slot {
enum : int { v, va, vb, vs, p, s, sa, sb, ss, pp, sp, spp, explicit_sp = sa };
}

using Corners = std::array<double, 8>;

/// Adds one species' particles to a cell's sums.
template <bool Implicit, bool Magnetized>
struct Deposit {
  static constexpr DepositKind sums{Implicit, Magnetized};
  static constexpr int slots = sums.slots();

  KOKKOS_INLINE_FUNCTION explicit Deposit(const Species& species)
      : charge_(species.charge),
        weight_(Implicit ? species.charge * species.charge / species.mass : species.charge),
        uniform_current_(species.charge * species.half_kick),
        alpha_(species.gyration) {}

  /// q α(v + (q/2m) E)
  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Triple<T> current(const Triple<T>& v) const {
    const Triple<T> plain = charge_ * v + uniform_current_;
    return Magnetized ? alpha_(plain) : plain;
  }

  /// p has a one in its spare lane. add(slot, value) accumulates.
  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Vec p, Vec current, Add add) const {
    add_lanes(p, next(p), previous(p), current, add);
  }

  /// The same, given the two rotations of p: for all lanes at once, or for one as doubles.
  template <class T, class Add>
  KOKKOS_FORCEINLINE_FUNCTION void add_lanes(T p, T a, T b, T current, Add add) const {
    const T s = a * b;
    add(slot::v, current);
    add(slot::va, current * a);
    add(slot::vb, current * b);
    add(slot::vs, current * s);
    const T wp = weight_ * p, ws = weight_ * s;
    add(slot::p, wp);
    add(slot::s, ws);
    if constexpr (Implicit) {
      add(slot::sa, ws * a);
      add(slot::sb, ws * b);
      add(slot::ss, ws * s);
      add(slot::pp, wp * p);
      if constexpr (Magnetized) {
        add(slot::sp, ws * p);
        add(slot::spp, ws * p * p);
      }
    } else {
      add(slot::explicit_sp, ws * p);
    }
  }

 private:
  double charge_, weight_;
  Real3 uniform_current_;
  Rotation alpha_;
};

/// The weighted sum of x^e0 y^e1 z^e2.
template <bool Implicit>
KOKKOS_FORCEINLINE_FUNCTION double moment(const Vec* sums, const Int3& e) {
  if (e[0] + e[1] + e[2] == 0) return sums[slot::p][3];
  TUISKU_UNROLL
  for (int c = 0; c < 3; ++c) {
    const int a = e[next_axis(c)], b = e[previous_axis(c)];
    if (a + b == 0) return sums[e[c] == 1 ? slot::p : slot::pp][c];
    if (a == 0 || b == 0) continue;
    if (e[c] == 0) return sums[slot::s + (a - 1) + 2 * (b - 1)][c];
    if (e[c] == 2) return sums[slot::spp][c];
  }
  return sums[Implicit ? slot::sp : slot::explicit_sp][0];
}

constexpr Int3 corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

constexpr Corners monomials(const Real3& p) {
  return {1, p[0], p[1], p[0] * p[1], p[2], p[0] * p[2], p[1] * p[2], p[0] * p[1] * p[2]};
}

/// From moments of the monomials, `Stride` apart, to moments of the shapes: along each axis S_0 = 1 − x and S_1 = x.
template <int Stride = 1>
KOKKOS_FORCEINLINE_FUNCTION void to_corners(double* t) {
  TUISKU_UNROLL
  for (int bit = 1; bit < 8; bit *= 2) {
    TUISKU_UNROLL
    for (int m = 0; m < 8; ++m)
      if ((m & bit) == 0) t[m * Stride] -= t[(m + bit) * Stride];
  }
}

/// S_i at the place p.
KOKKOS_FORCEINLINE_FUNCTION Corners corner_shapes(const Real3& p) {
  Corners shapes = monomials(p);
  to_corners(shapes.data());
  return shapes;
}

/// Σ q S_i, from explicit sums.
KOKKOS_FORCEINLINE_FUNCTION Corners cell_charge(const Vec* sums) {
  Corners t{};
  TUISKU_UNROLL
  for (int m = 0; m < 8; ++m) t[m] = moment<false>(sums, corner_offset(m));
  to_corners(t.data());
  return t;
}

/// J_i = Σ q αv·∇S_i.
KOKKOS_FORCEINLINE_FUNCTION Corners cell_current(const Vec* sums, const Real3& inverse_h) {
  Corners t{};
  TUISKU_UNROLL
  for (int m = 1; m < 8; ++m) {
    const Int3 e = corner_offset(m);
    TUISKU_UNROLL
    for (int c = 0; c < 3; ++c)
      if (e[c] == 1) t[m] += inverse_h[c] * sums[slot::v + e[next_axis(c)] + 2 * e[previous_axis(c)]][c];
  }
  to_corners(t.data());
  return t;
}

/// M_ij = Σ (q²/m) ∇S_i·α∇S_j at index 8i + j, from implicit sums.
template <bool Magnetized>
KOKKOS_FORCEINLINE_FUNCTION std::array<double, 64> cell_response(const Vec* sums, const Real3& inverse_h,
                                                                 const Rotation& alpha) {
  std::array<double, 64> g{};
  TUISKU_UNROLL
  for (int axes = 0; axes < 9; ++axes) {
    const int c = axes / 3, d = axes % 3;
    if (!Magnetized && c != d) continue;
    const double scale = inverse_h[c] * inverse_h[d] * (Magnetized ? alpha.rows[c][d] : 1);
    TUISKU_UNROLL
    for (int pair = 0; pair < 16; ++pair) {
      // The monomials that hold x_c and x_d, with that factor differentiated away.
      const int m = (pair & 1) << next_axis(c) | (pair >> 1 & 1) << previous_axis(c);
      const int n = (pair >> 2 & 1) << next_axis(d) | (pair >> 3) << previous_axis(d);
      const Int3 e = corner_offset(m), f = corner_offset(n);
      g[8 * (m | 1 << c) + (n | 1 << d)] += scale * moment<true>(sums, {e[0] + f[0], e[1] + f[1], e[2] + f[2]});
    }
  }
  TUISKU_UNROLL
  for (int row = 0; row < 8; ++row) to_corners(&g[8 * row]);
  TUISKU_UNROLL
  for (int column = 0; column < 8; ++column) to_corners<8>(&g[column]);
  return g;
}

}  // namespace tuisku
