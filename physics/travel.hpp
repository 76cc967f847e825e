// A particle's path through periodic faces, off reflecting walls and into whatever absorbs it.
#pragma once

#include "physics/mesh.hpp"
#include "physics/push.hpp"
#include "physics/surfaces.hpp"

namespace tuisku {

enum class ParticleWall { periodic, reflect, absorb, open };

/// A *target* collects current: walls are numbered first, then conductors.
constexpr int conductor_target(int conductor) { return wall_count + conductor; }

/// A *surface* is what a path meets: walls are numbered first, then the patches of all conductors.
inline constexpr int no_surface = -1;

/// What the rest of the program learns of a particle that a surface absorbs.
struct Impact {
  int species, target;
  const Patch* patch;  ///< null on a wall
  Real3 x;             ///< in cells
  Real3 normal;        ///< outward: toward the side that the particle came from
  Real3 v;             ///< at the target's own potential
};

/// Everything a particle can run into.
struct Scene {
  Mesh mesh;
  std::array<ParticleWall, wall_count> walls;
  Surfaces surfaces;  ///< of an array, those in its first unit cell
  Real3 period{};     ///< the length of that cell along the axes on which it repeats, and zero along the others

  /// Where the unit cell that holds a position begins. Positions here and in the next two are lengths.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real3 corner_of(const Real3& x) const {
    Real3 corner{};
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a)
      if (period[a] > 0) corner[a] = period[a] * std::floor(x[a] / period[a]);
    return corner;
  }

  /// As that of Surfaces, through one unit cell after another. No surface reaches their faces.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Hit first_hit(Real3 from, const Real3& step, double first, double last) const {
    for (from = from - corner_of(from);;) {
      const Hit hit = surfaces.first_hit(from, step, first, last);
      double leaves = never;
      Real3 onward{};
      TUISKU_UNROLL
      for (int a = 0; a < 3; ++a) {
        if (period[a] == 0 || step[a] == 0) continue;
        const double t = ((step[a] > 0 ? period[a] : 0) - from[a]) / step[a];
        if (t >= leaves) continue;
        leaves = t;
        onward = {};
        onward[a] = std::copysign(period[a], step[a]);
      }
      if (hit.patch != nullptr || !(leaves < last)) return hit;
      from = from - onward;
    }
  }

  /// As that of Surfaces. The nearest copy of any point is in this unit cell or one beside it.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double clearance(const Real3& x, double limit) const {
    const Real3 corner = corner_of(x), size = mesh.size();
    for (int n = 0; n < 27; ++n) {
      const Int3 step = unravel((n + 13) % 27, {3, 3, 3}) - Int3{1, 1, 1};
      const Real3 other = corner + to_real(step) * period, middle = other + 0.5 * period;
      bool exists = true;
      for (int a = 0; a < 3; ++a)
        exists = exists && (period[a] > 0 ? middle[a] > 0 && middle[a] < size[a] : step[a] == 0);
      if (exists) limit = surfaces.clearance(x - other, limit);
    }
    return limit;
  }

  /// Along the axes that are not flat, at a position on a patch or on a copy of it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real3 normal(const Patch& patch, const Real3& x) const {
    return unit(patch.normal(x - corner_of(x)) * mesh.active());
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int target_of(int surface) const {
    return surface < wall_count ? surface : conductor_target(surfaces.patches[surface - wall_count].conductor);
  }

  /// A position in cells, as the patches have it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real3 in_unit_cell(const Real3& x) const {
    return x * mesh.h - corner_of(x * mesh.h);
  }

  /// For a particle whose path has ended on the surface.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Impact impact(const Particle& particle, int species, int surface) const {
    if (surface < wall_count) {
      const int a = surface / 2;
      const Real3 axis{double(a == 0), double(a == 1), double(a == 2)};
      return {species, surface, nullptr, particle.x, (surface == low_wall(a) ? 1.0 : -1.0) * axis, particle.v};
    }
    const Patch& patch = surfaces.patches[surface - wall_count];
    const Real3 across = normal(patch, particle.x * mesh.h);
    return {species,   target_of(surface), &patch, particle.x, (dot(particle.v, across) > 0 ? -1.0 : 1.0) * across,
            particle.v};
  }
};

struct PathEnd {
  int surface = no_surface;  ///< that absorbed the particle
  bool reflected = false;
};

/// The nearest position with 0 ≤ x < cells, which gives a particle on a face exactly one owner.
KOKKOS_FORCEINLINE_FUNCTION Real3 into_box(Real3 x, const Int3& cells) {
  for (int a = 0; a < 3; ++a) x[a] = x[a] > 0 ? std::min(x[a], cells[a] * (1 - 0x1p-53)) : 0;
  return x;
}

/// Where a straight path meets a conductor.
struct Contact {
  int surface = no_surface;
  double share;  ///< of the path, up to just before the surface, so that a particle can turn back from there
  Real3 normal;  ///< along the axes that are not flat
};

/// The first on the path from x to x + last · distance, in cells.
KOKKOS_INLINE_FUNCTION Contact first_contact(const Scene& scene, const Real3& x, const Real3& distance, double last) {
  constexpr double gap = 1e-8;  // the path is searched this much further, since a surface may lie where it ends
  const Real3 from = x * scene.mesh.h, step = distance * scene.mesh.h;
  const double length = norm(step);
  if (length == 0) return {};
  const Hit hit = scene.first_hit(from, step, 0, last + gap / length);
  if (hit.patch == nullptr) return {};
  return {wall_count + int(hit.patch - scene.surfaces.patches), std::max(0.0, hit.t - 10 * gap / length),
          scene.normal(*hit.patch, from + hit.t * step)};
}

constexpr Real3 mirrored(const Real3& v, const Real3& normal) { return v - 2 * dot(v, normal) * normal; }

/// The velocity with its part along the normal replaced by one of this square, in the direction of `toward`'s.
KOKKOS_FORCEINLINE_FUNCTION Real3 with_normal_speed(const Real3& v, const Real3& normal, double squared,
                                                    double toward) {
  return v + (std::copysign(std::sqrt(std::max(0.0, squared)), toward) - dot(v, normal)) * normal;
}

struct AbsorbsAll {
  constexpr bool operator()(int /*target*/, const Real3& /*normal*/) const { return true; }
};

/// Moves a particle along a straight path of `distance` cells, or to where it is absorbed. No conductor lies within
/// `clearance` of where it starts. A conductor or absorbing wall reflects it unless absorbs(target, normal).
template <class Absorbs = AbsorbsAll>
KOKKOS_INLINE_FUNCTION PathEnd travel(Particle& particle, Real3 distance, const Scene& scene, double clearance,
                                      Absorbs absorbs = {}) {
  constexpr int most_legs = 1000;  // ends the path of a particle whose speed has run away
  const Mesh& mesh = scene.mesh;
  Real3& x = particle.x;
  PathEnd path;
  for (int leg = 0; leg < most_legs; ++leg) {
    Contact met{no_surface, 1, {}};
    for (int a = 0; a < 3; ++a) {
      const double end = x[a] + distance[a];
      if (!(end < 0 || end > mesh.cells[a]) || distance[a] == 0) continue;
      const double t = std::min(1.0, ((end < 0 ? 0 : mesh.cells[a]) - x[a]) / distance[a]);
      if (met.surface < 0 || t < met.share)
        met = {end < 0 ? low_wall(a) : high_wall(a), t, {double(a == 0), double(a == 1), double(a == 2)}};
    }
    if (scene.surfaces.node_count > 0 && (leg > 0 || !is_within(distance, mesh.h, clearance)))
      if (const Contact contact = first_contact(scene, x, distance, met.share); contact.surface >= 0) met = contact;
    x = into_box(x + met.share * distance, mesh.cells);
    if (met.surface < 0) return path;

    distance = (1 - met.share) * distance;
    const ParticleWall kind = met.surface < wall_count ? scene.walls[met.surface] : ParticleWall::absorb;
    if (kind == ParticleWall::periodic) {
      const int a = met.surface / 2;
      x[a] = met.surface == low_wall(a) ? mesh.cells[a] : 0;
    } else if (kind == ParticleWall::reflect || !absorbs(scene.target_of(met.surface), met.normal)) {
      distance = mirrored(distance * mesh.h, met.normal) / mesh.h;
      particle.v = mirrored(particle.v, met.normal);
      path.reflected = true;
    } else {
      return {met.surface, path.reflected};
    }
  }
  x = into_box(x, mesh.cells);
  return path;
}

}  // namespace tuisku
