// Orbits in a sheath, for a CPU, with a particle in each lane. Most meet nothing. The few that reach a surface or a
// wall are followed again, alone.
#pragma once

#include "kernels/particles/follow.hpp"
#include "kernels/particles/lanes.hpp"

namespace tuisku {

class OrbitBatch {
 public:
  OrbitBatch(const ParticleContext& context, int species) : context_(context), species_(species) {}

  /// For a particle that has had its kick. It is moved, and its route is set, by the time that `flush` returns.
  void add(Particle& particle, Route& route) {
    particles_[count_] = &particle;
    routes_[count_] = &route;
    if (++count_ == lanes) flush();
  }

  [[gnu::noinline, gnu::flatten]] void flush() {
    if (count_ == 0) return;
    Triple<Lanes> x, v;
    for (int l = 0; l < lanes; ++l)
      for (int a = 0; a < 3; ++a) {
        const Particle& particle = *particles_[std::min(l, count_ - 1)];
        x[a][l] = particle.x[a];
        v[a][l] = particle.v[a];
      }
    const LaneMask given_up = follow_all(x, v);
    for (int l = 0; l < count_; ++l) {
      Particle& particle = *particles_[l];
      if (given_up[l] != 0) {
        *routes_[l] = follow_alone(particle);
      } else {
        particle = {into_box({x[0][l], x[1][l], x[2][l]}, context_.scene.mesh.cells), {v[0][l], v[1][l], v[2][l]}};
        *routes_[l] = context_.router.to_bin(particle.x, species_);
      }
    }
    count_ = 0;
  }

 private:
  [[gnu::noinline]] Route follow_alone(Particle& particle) const {
    return follow(context_, particle, species_, 1, true);
  }
  [[nodiscard, gnu::noinline]] bool meets_surface(const Real3& x, const Real3& distance) const {
    return first_contact(context_.scene, x, distance, 1).surface >= 0;
  }

  /// As `follow_orbit`. Returns the lanes whose orbits it has not finished.
  LaneMask follow_all(Triple<Lanes>& x, Triple<Lanes>& v) const {
    constexpr int most_arcs = 16;
    const Sheath& sheath = context_.sheath;
    const Mesh& mesh = context_.scene.mesh;
    const Real3 inverse_h = mesh.inverse_h();
    const Acceleration acceleration(context_.species(species_), mesh);
    const Pointer<const double> potential = pointer(sheath.mean_potential), clearance = pointer(sheath.clearance);
    Triple<Lanes> cell, moved{};
    for (int a = 0; a < 3; ++a) cell[a] = to_lanes(__builtin_convertvector(x[a], IntLanes));
    const Real3 stride = to_real(sheath.layout.stride);
    Lanes node = dot(stride, cell - to_real(sheath.layout.box.low)), time = Lanes{} + 1;
    Triple<Lanes> p = x - cell;
    LaneMask given_up{};
    for (int n = 0;; ++n) {
      const IntLanes index = __builtin_convertvector(node, IntLanes);
      std::array<Lanes, 8> f;
      TUISKU_UNROLL
      for (int k = 0; k < 8; ++k) f[k] = gather(potential + sheath.layout.offset(corner_offset(k)), index);
      to_coefficients(f.data());
      const Triple<Lanes> pull = acceleration(f, p);
      if (n == 0) v = v - 0.5 * pull;
      const LaneMask active = time > 0;
      if (n == most_arcs || !anywhere(active)) {
        x = cell + p;
        v = v - 0.5 * pull;
        return given_up | active;
      }

      const Arc<Lanes> arc = next_arc(p, inverse_h * v, inverse_h * pull, time);
      for (auto near = lane_sum(active & (gather(clearance, index) <= 0) & lane_bits()); near != 0; near &= near - 1) {
        const int l = __builtin_ctzll(near);
        const auto lane = [l](const Triple<Lanes>& t) { return Real3{t[0][l], t[1][l], t[2][l]}; };
        if (meets_surface(lane(cell + p), lane(arc.end - p))) given_up |= lane_bits() == 1 << l;
      }
      v = v + Triple<Lanes>{arc.time, arc.time, arc.time} * acceleration(f, 0.5 * (p + arc.end));
      TUISKU_UNROLL
      for (int a = 0; a < 3; ++a) {
        Lanes step =
            (arc.face == high_wall(a) ? Lanes{} + 1 : Lanes{}) - (arc.face == low_wall(a) ? Lanes{} + 1 : Lanes{});
        const LaneMask outside = (cell[a] + step < 0) | (cell[a] + step >= mesh.cells[a]);
        moved[a] += step;
        given_up |= (moved[a] * moved[a] > sheath.reach * sheath.reach) | (mesh.periodic(a) ? LaneMask{} : outside);
        step = given_up ? Lanes{} : step;
        cell[a] += outside ? step - step * mesh.cells[a] : step;
        node += stride[a] * step;
        p[a] = arc.end[a] - step;
      }
      time = given_up ? Lanes{} : time - arc.time;
    }
  }

  const ParticleContext& context_;
  int species_, count_ = 0;
  Particle* particles_[lanes];
  Route* routes_[lanes];
};

}  // namespace tuisku
