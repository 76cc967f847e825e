// A particle's path through a sheath, where the field changes too much within a step for one kick to stand for it.
//
// The field is split into its running mean and the rest. The step's kick keeps the rest, and so all of its noise and
// its part in the implicit solve. In the mean field the particle follows its orbit, cell by cell.
#pragma once

#include "physics/moments.hpp"
#include "physics/travel.hpp"
#include "physics/tuned.hpp"
#include "physics/wire.hpp"

namespace tuisku {

/// Of one species. A magnetic field weakens it across itself, as it does the step's kick.
class Acceleration {
 public:
  KOKKOS_INLINE_FUNCTION Acceleration(const Species& species, const Mesh& mesh)
      : scale_((-species.charge / species.mass) * mesh.inverse_h()), gyration_(species.gyration) {}

  /// −(q/m) α∇φ at the place p in a cell with the coefficients f.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Triple<T> operator()(const std::array<T, 8>& f, const Triple<T>& p) const {
    return from(cell_gradient(f.data(), p));
  }

  /// From a gradient per cell.
  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Triple<T> from(const Triple<T>& gradient) const {
    const Triple<T> a = scale_ * gradient;
    if (dot(gyration_, gyration_) == 0) return a;
    const Real3& b = gyration_;
    const T along = dot(a, b);
    return (1 / (1 + dot(b, b))) * (a + cross(a, b) + Triple<T>{along, along, along} * b);
  }

 private:
  Real3 scale_, gyration_;
};

/// Zero for a negative number. Here and below, T is a double, or a vector of doubles with a particle in each lane.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T safe_root(T x) {
  x = x > 0 ? x : T{};
  if constexpr (std::is_same_v<T, double>) {
    return std::sqrt(x);
  } else {
    TUISKU_UNROLL
    for (std::size_t lane = 0; lane < sizeof x / sizeof(double); ++lane) x[lane] = std::sqrt(x[lane]);
    return x;
  }
}

/// Whether a comparison holds in any lane.
template <class Mask>
KOKKOS_FORCEINLINE_FUNCTION bool anywhere(Mask mask) {
  if constexpr (std::is_same_v<Mask, bool>) {
    return mask;
  } else {
    std::int64_t any = 0;
    TUISKU_UNROLL
    for (std::size_t lane = 0; lane < sizeof mask / sizeof any; ++lane) any |= mask[lane];
    return any != 0;
  }
}

/// When p + speed · t + pull · t²/2, which starts `gap` short of a face and passes it, reaches that face.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T time_to_face(T gap, T speed, T pull) {
  const T arrival = safe_root(speed * speed + 2 * pull * gap);
  return (speed > 0 ? 2 * gap : arrival - speed) / (speed > 0 ? speed + arrival : pull);
}

/// A parabola that stays in one cell.
template <class T>
struct Arc {
  T time;
  T face;         ///< that it ends on, numbered as the walls are; or −1
  Triple<T> end;  ///< in the cell
};

/// From the place p, for `time` at most. The velocity and the acceleration are in cells.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Arc<T> next_arc(const Triple<T>& p, const Triple<T>& velocity, const Triple<T>& pull,
                                            T time) {
  const double bend = tuned::arc_bend;
  const T zero{}, one = zero + 1, squared = dot(pull, pull);
  T longest = time;
  if (const auto bent = squared * (time * time) * (time * time) > bend * bend; anywhere(bent))
    longest = bent ? safe_root(bend / safe_root(squared)) : time;
  Arc<T> arc{longest, -one, {}};
  TUISKU_UNROLL
  for (int a = 0; a < 3; ++a) {
    // An arc also ends where it turns, so that it cannot leave the cell and come back.
    const T turn = velocity[a] * (velocity[a] + longest * pull[a]) < 0 ? -velocity[a] / pull[a] : zero;
    const T limit = turn > 1e-6 ? turn : longest, end = p[a] + limit * (velocity[a] + limit / 2 * pull[a]);
    const auto up = end > 1;
    const auto leaves = up | (end < 0);
    const T sign = up ? one : -one;
    const T own = leaves ? time_to_face(up ? 1 - p[a] : p[a], sign * velocity[a], sign * pull[a]) : limit;
    const auto first = (own < arc.time) | (leaves & (arc.time == longest));
    arc.face = first ? (leaves ? (up ? zero + high_wall(a) : zero + low_wall(a)) : -one) : arc.face;
    arc.time = first ? own : arc.time;
  }
  TUISKU_UNROLL
  for (int a = 0; a < 3; ++a) {
    const T end = p[a] + arc.time * (velocity[a] + arc.time / 2 * pull[a]);
    arc.end[a] =
        arc.face == high_wall(a) ? one : (((arc.face == low_wall(a)) | (end < 0)) ? zero : (end > 1 ? one : end));
  }
  return arc;
}

/// The policy of a run that has no thin wires or dielectrics, and wants no forces. The other is in
/// kernels/…/follow.hpp.
struct NoDetails {
  /// What wires add to the mean field.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static WireField wires(const Int3& /*cell*/, const Real3& /*p*/) {
    return {};
  }
  /// Whether a target reflects a particle that could climb to it, where wires add this potential.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static bool turns_back(int /*target*/, const Int3& /*cell*/,
                                                                   const Real3& /*p*/, const Real3& /*v*/,
                                                                   double /*potential*/) {
    return false;
  }
  /// Of a dielectric's surface at the place p in a cell; zero on any other target.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static double of_dielectric(int /*target*/, const Int3& /*cell*/,
                                                                        const Real3& /*p*/, const Real3& /*normal*/) {
    return 0;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static bool is_dielectric(int /*target*/) { return false; }
  /// The particle, at x in the box, has lost some velocity to a target.
  KOKKOS_FORCEINLINE_FUNCTION static void push(int /*target*/, const Real3& /*x*/, const Real3& /*lost*/) {}
};

/// The time of an arc that is short beside its distance from a wire.
KOKKOS_INLINE_FUNCTION double time_near_wire(const WireField& wire, const Real3& v, const Real3& pull) {
  const double length = tuned::wire_arc * wire.distance;
  return length / std::sqrt(dot(v, v) + wire.distance * norm(pull) + 1e-300);
}

/// Adds `owed` to the square of a velocity, along a direction, and returns what it could not add. Toward a wire, that
/// keeps the angular momentum.
KOKKOS_INLINE_FUNCTION double pay_energy(Real3& v, const Real3& direction, double owed) {
  const double speed = dot(v, direction), squared = speed * speed + owed;
  if (squared < 0 || dot(direction, direction) < 1 - 1e-9) return owed;
  v = with_normal_speed(v, direction, squared, speed);
  return 0;
}

/// What `follow_orbit` returns for a path that it cannot follow.
inline constexpr int out_of_reach = -2;

/// Follows a particle for `time`. Returns the surface that absorbs it, `no_surface`, or `out_of_reach`, with the
/// particle unchanged, if it goes more than sheath.reach cells along an axis.
///
/// A step's velocity is half a kick ahead of the position. With `kicked`, half the mean field's kick is first taken
/// off; a particle that is not absorbed is left half such a kick behind, for the next step to make up.
///
/// The sheath gives mean(cell), the coefficients of the mean potential; may_hold_surface(cell);
/// fall(target, cell, p), the target's own potential less the grid's at its surface; and
/// across_coating(target, cell, p, normal), what a coating adds to that. Cells are not wrapped.
template <class Sheath, class Details = NoDetails>
KOKKOS_INLINE_FUNCTION int follow_orbit(Particle& particle, double time, bool kicked, const Species& species,
                                        const Scene& scene, const Sheath& sheath, const Details& details = {}) {
  constexpr int most_arcs = 256;  // a particle at rest in a groove along a face would cross it without end
  const Mesh& mesh = scene.mesh;
  const Real3 inverse_h = mesh.inverse_h();
  const Acceleration acceleration(species, mesh);
  const double ratio = species.charge / species.mass;
  const Int3 start = cell_of(into_box(particle.x, mesh.cells));
  Int3 cell = start, wrapped = start;
  Real3 p = particle.x - to_real(cell), v = particle.v;
  Corners f = sheath.mean(cell);
  if (kicked) v = v - 0.5 * acceleration(f, p);

  int surface = no_surface;
  WireField wires = details.wires(cell, p);
  double owed = 0;  // to the square of the speed, by the errors of the arcs near a wire
  for (int n = 0; n < most_arcs && time > 0 && surface < 0; ++n) {
    const Real3 wires_pull = wires.exists() ? acceleration.from(wires.gradient * mesh.h) : Real3{},
                pull = wires.exists() ? acceleration(f, p) + wires_pull : acceleration(f, p);
    const Arc<double> arc = next_arc(p, inverse_h * v, inverse_h * pull,
                                     wires.exists() ? std::min(time, time_near_wire(wires, v, pull)) : time);
    const int face = int(arc.face);
    const Contact contact =
        sheath.may_hold_surface(cell) ? first_contact(scene, to_real(wrapped) + p, arc.end - p, 1) : Contact{};
    const double share = contact.surface >= 0 ? contact.share : 1;
    const Real3 end = contact.surface >= 0 ? p + share * (arc.end - p) : arc.end;
    const double before = dot(v, v);
    // What the energy gives for the square of the speed at the end.
    const auto after = [&](double of_wires) {
      return before + 2 * ratio * (cell_potential(f.data(), p) - cell_potential(f.data(), end) + of_wires);
    };
    v = v + share * arc.time * acceleration(f, 0.5 * (p + end));
    time -= share * arc.time;

    const WireField there = details.wires(cell, end);
    if (wires.exists()) {
      const Real3 gained = (share * arc.time / 2) * (wires_pull + acceleration.from(there.gradient * mesh.h));
      v = v + gained;
      details.push(conductor_target(wires.conductor), to_real(wrapped) + end, -1 * gained);
      if (contact.surface < 0)
        owed = pay_energy(v, there.outward, owed + after(wires.potential - there.potential) - dot(v, v));
    }
    if (contact.surface >= 0) {
      // A chord's share is not the arc's, so the speed toward the surface is taken from the energy.
      const Real3 along = v - dot(v, contact.normal) * contact.normal;
      const double squared = after(wires.potential - there.potential) - dot(along, along);
      const Real3 outward = (dot((p - arc.end) * mesh.h, contact.normal) > 0 ? 1 : -1) * contact.normal;
      const int target = scene.target_of(contact.surface);
      const double gain =
          -2 * ratio *
          (sheath.fall(target, cell, end) - there.potential + sheath.across_coating(target, cell, end, outward) +
           details.of_dielectric(target, cell, end, outward));
      const Real3 back = safe_root(squared) * outward;
      if (squared + gain >= 0 && !details.turns_back(target, cell, end, along - back, there.potential))
        surface = contact.surface;
      // The last fall is the surface's own doing, and so gives it no momentum.
      details.push(target, to_real(wrapped) + end, surface >= 0 ? along - back : -2 * back);
      v = surface >= 0 ? along - std::sqrt(squared + gain) * outward : along + back;
    }
    p = end;
    wires = there;
    if (contact.surface >= 0 || face < 0) continue;

    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (face / 2 != a) continue;
      const int step = face == high_wall(a) ? 1 : -1, next = wrapped[a] + step;
      const bool in_box = next >= 0 && next < mesh.cells[a];
      const ParticleWall wall = step > 0 ? scene.walls[high_wall(a)] : scene.walls[low_wall(a)];
      if (in_box || wall == ParticleWall::periodic) {
        cell[a] += step;
        if (std::abs(cell[a] - start[a]) > sheath.reach) return out_of_reach;
        wrapped[a] = in_box ? next : next - step * mesh.cells[a];
        p[a] -= step;
      } else if (wall == ParticleWall::reflect) {
        v[a] = -v[a];
      } else {
        surface = face;
      }
    }
    f = sheath.mean(cell);
    wires = details.wires(cell, p);
  }
  particle = {into_box(to_real(wrapped) + p, mesh.cells), surface < 0 ? v - 0.5 * acceleration(f, p) : v};
  return surface;
}

/// The velocity that keeps a particle's energy in the mean potential when the Gauss correction shifts it by `distance`
/// cells. Returns false, and changes nothing, if it has too little to climb.
template <class Sheath, class Details = NoDetails>
KOKKOS_INLINE_FUNCTION bool keep_energy(Particle& particle, const Real3& distance, const Species& species,
                                        const Mesh& mesh, const Sheath& sheath, const Details& details = {}) {
  const Acceleration acceleration(species, mesh);
  double potential[2];
  Real3 pull[2], slope{};
  TUISKU_UNROLL
  for (int end = 0; end < 2; ++end) {
    const Real3 x = particle.x + end * distance, corner{std::floor(x[0]), std::floor(x[1]), std::floor(x[2])};
    const Corners f = sheath.mean(cell_of(corner));
    const WireField wires = details.wires(cell_of(corner), x - corner);
    potential[end] = cell_potential(f.data(), x - corner) + wires.potential;
    pull[end] = acceleration(f, x - corner);
    slope = slope + pull[end] + acceleration.from(wires.gradient * mesh.h);
  }
  if (norm(slope) == 0) return true;
  slope = unit(slope);
  const Real3 v = particle.v + 0.5 * pull[0];
  const double speed = dot(v, slope),
               squared = speed * speed - 2 * species.charge / species.mass * (potential[1] - potential[0]);
  if (squared < 0) return false;
  particle.v = v + (std::copysign(std::sqrt(squared), speed) - speed) * slope - 0.5 * pull[1];
  return true;
}

}  // namespace tuisku
