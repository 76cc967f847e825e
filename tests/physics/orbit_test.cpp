#include "physics/orbit.hpp"

#include "src/geometry/shapes.hpp"
#include "src/geometry/tree.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/reference.hpp"

namespace tuisku::test {
namespace {

constexpr Species unit_charge{1, 1, {}, {}};

/// Level up to x = 4, and then rising by 2 in each cell, to a surface that is `step` higher than the grid knows.
struct Ramp {
  int reach = 8;
  double step = 0;

  [[nodiscard]] static double at(double x) { return 2 * std::max(0.0, x - 4); }
  [[nodiscard]] static Corners mean(const Int3& cell) { return {at(cell[0]), at(cell[0] + 1) - at(cell[0])}; }
  [[nodiscard]] static bool may_hold_surface(const Int3& /*cell*/) { return true; }
  [[nodiscard]] double fall(int /*target*/, const Int3& /*cell*/, const Real3& /*p*/) const { return step; }
  [[nodiscard]] static double across_coating(int /*target*/, const Int3& /*cell*/, const Real3& /*p*/,
                                             const Real3& /*normal*/) {
    return 0;
  }
};

Scene ramp_scene(const Surfaces& surfaces = {}) {
  using W = ParticleWall;
  return {mesh_of({6, 3, 3}, {1, 1, 1}, FieldWall::fixed, FieldWall::periodic, FieldWall::zero_field),
          {W::open, W::absorb, W::periodic, W::periodic, W::reflect, W::reflect},
          surfaces};
}

/// Takes steps as the pass does, with a kick before each, until the particle is absorbed.
int fly(Particle& particle, const Scene& scene, const Ramp& ramp) {
  for (int step = 0; step < 100; ++step) {
    particle.v[0] -= Ramp::mean(cell_of(particle.x))[1];
    if (const int surface = follow_orbit(particle, 1, true, unit_charge, scene, ramp); surface != no_surface)
      return scene.target_of(surface);
  }
  return -1;
}

}  // namespace

TEST_CASE("At any phase of a long step, a wall takes just the particles that can climb to it") {
  Random random(3);
  for (int n = 0; n < 200; ++n) {
    const double energy = n % 2 == 0 ? 3.999 : 4.001, speed = std::sqrt(2 * energy);
    Particle particle{{3.9 * random.uniform(), 1.5, 1.5}, {speed, 2.2, -1.7}};
    const int target = fly(particle, ramp_scene(), {});
    CHECK(target == (energy > 4 ? high_wall(0) : low_wall(0)));
    if (energy < 4) CHECK(particle.v[0] == Approx(-speed).epsilon(1e-12));
    CHECK(particle.v[1] == 2.2);
    CHECK(std::abs(particle.v[2]) == 1.7);
  }
}

TEST_CASE("A conductor reflects what cannot climb the part of its sheath that the grid does not hold") {
  const double face = GENERATE(4.6, 5.0);  // the second lies in a cell's face
  const Tree tree(box_patches({face, -1, -1}, {7, 4, 4}));
  const double barrier = Ramp::at(face) + 1.5;
  Random random(4);
  for (int n = 0; n < 200; ++n) {
    const double energy = barrier + (n % 2 == 0 ? -0.001 : 0.001), speed = std::sqrt(2 * energy);
    Particle particle{{3.9 * random.uniform(), 1.5, 1.5}, {speed, 0.7, 0.3}};
    CHECK(fly(particle, ramp_scene(tree.surfaces()), {8, 1.5}) ==
          (energy > barrier ? conductor_target(0) : low_wall(0)));
    if (energy < barrier) CHECK(particle.v[0] == Approx(-speed).epsilon(1e-12));
    if (energy > barrier) CHECK(particle.x[0] == Approx(face).margin(1e-6));
  }
}

TEST_CASE("An orbit that leaves the field's reach is given up, with the particle as it was") {
  Particle particle{{1, 1, 1}, {0, 5.5, 0}};
  CHECK(follow_orbit(particle, 1, true, unit_charge, ramp_scene(), Ramp{4}) == out_of_reach);
  CHECK(particle.x == Real3{1, 1, 1});
  CHECK(follow_orbit(particle, 1, true, unit_charge, ramp_scene(), Ramp{5}) == no_surface);
  CHECK(particle.x[1] == Approx(0.5));
}

TEST_CASE("A shift keeps a particle's energy, or is refused") {
  const Mesh mesh = ramp_scene().mesh;
  // Its speed at its position is 2, and then 0.5; the shift lifts it by 0.3.
  Particle fast{{3.9, 1, 1}, {2, 1, 0}}, slow{{3.9, 1, 1}, {0.5, 1, 0}};
  CHECK(keep_energy(fast, {0.25, 0, 0}, unit_charge, mesh, Ramp{}));
  CHECK(fast.v[0] - 1 == Approx(std::sqrt(4 - 0.6)));
  CHECK(fast.v[1] == 1);
  CHECK(!keep_energy(slow, {0.25, 0, 0}, unit_charge, mesh, Ramp{}));
  CHECK(slow.v == Real3{0.5, 1, 0});
}

}  // namespace tuisku::test
