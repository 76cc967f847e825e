// Orbits in a sheath, for a CPU, with a particle in each lane. Most meet nothing. The few that reach a surface, a
// wall or a wire's field are followed again, alone.
#pragma once

#include <numeric>

#include "kernels/particles/lanes.hpp"
#include "kernels/particles/surfaces/follow.hpp"

namespace tuisku {

/// Orbits differ in their number of arcs. So all take their first, then those that go on take their second, and so on,
/// which keeps the lanes full.
class OrbitBatch {
 public:
  /// `kicked` and `time` are those of `follow`.
  OrbitBatch(const Paths& paths, int species, bool kicked)
      : paths_(paths),
        inverse_h_(paths.scene.mesh.inverse_h()),
        acceleration_(paths.species(species), paths.scene.mesh),
        species_(species),
        kicked_(kicked) {}

  /// The particle is moved, and its route is set, by the time that `flush` returns.
  void add(Particle& particle, Route& route, double time) {
    members_[count_] = {&particle, &route, time};
    const Real3 &x = particle.x, &v = particle.v;
    motions_[count_] = {{x[0], x[1], x[2], v[0], v[1], v[2], time, 0}};
    if (++count_ == capacity) flush();
  }

  [[gnu::noinline, gnu::flatten]] void flush() {
    constexpr int most_arcs = 16;
    const int total = std::exchange(count_, 0);
    int going[capacity + lanes], count = total;
    bool ended[capacity];
    std::iota(going, going + count, 0);
    for (int arc = 0; arc < most_arcs && count > 0; ++arc) {
      std::fill_n(going + count, lanes, going[count - 1]);
      int left = 0;
      for (int first = 0; first < count; first += lanes) {
        Orbits orbits = arc == 0 ? start(going + first) : resume(going + first);
        const Outcome outcome = take_arc(orbits, arc == 0 && kicked_);
        keep(orbits, going + first);
        const std::int64_t done = to_bits(outcome.ended & ~outcome.given_up), out = done | to_bits(outcome.given_up);
        for (int l = 0; l < std::min(lanes, count - first); ++l) {
          ended[going[first + l]] = (done >> l & 1) != 0;
          going[left] = going[first + l];
          left += int(~out >> l & 1);
        }
      }
      count = left;
    }
    for (int n = 0; n < total; ++n) *members_[n].route = ended[n] ? finish(n) : follow_alone(members_[n]);
  }

 private:
  static constexpr int capacity = 128;

  struct Member {
    Particle* particle;
    Route* route;
    double time;
  };
  /// `node` is the cell's index in the sheath's arrays, and `moved` counts cells from the start.
  struct Orbits {
    Triple<Lanes> p, v, cell, moved;
    Lanes time, node;
  };
  struct Outcome {
    LaneMask ended, given_up;
  };

  [[nodiscard]] Orbits start(const int* members) const {
    const Layout& layout = paths_.sheath.layout;
    Lanes m[8];
    gather_records(motions_, members, m);
    Triple<Lanes> cell;
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      cell[a] = to_lanes(__builtin_convertvector(m[a], IntLanes));
      cell[a] = cell[a] < paths_.scene.mesh.cells[a] ? cell[a] : cell[a] - 1;  // on a high wall
    }
    const Lanes node = dot(to_real(layout.stride), cell - to_real(layout.box.low));
    return {Triple<Lanes>{m[0], m[1], m[2]} - cell, {m[3], m[4], m[5]}, cell, {}, m[6], node};
  }

  [[nodiscard]] Orbits resume(const int* members) const {
    Lanes m[8], c[8];
    gather_records(motions_, members, m);
    gather_records(cells_, members, c);
    return {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {c[0], c[1], c[2]}, {c[3], c[4], c[5]}, m[6], m[7]};
  }

  void keep(const Orbits& o, const int* members) {
    Lanes m[8]{o.p[0], o.p[1], o.p[2], o.v[0], o.v[1], o.v[2], o.time, o.node};
    Lanes c[8]{o.cell[0], o.cell[1], o.cell[2], o.moved[0], o.moved[1], o.moved[2]};
    scatter_records(m, members, motions_);
    scatter_records(c, members, cells_);
  }

  [[nodiscard]] Route finish(int n) const {
    const double *m = motions_[n].value, *c = cells_[n].value;
    const Real3 x = into_box({c[0] + m[0], c[1] + m[1], c[2] + m[2]}, paths_.scene.mesh.cells);
    *members_[n].particle = {x, {m[3], m[4], m[5]}};
    return paths_.router.to_bin(x, species_);
  }

  [[nodiscard, gnu::noinline]] Route follow_alone(const Member& member) const {
    return paths_.has_details() ? follow<Details>(paths_, *member.particle, species_, member.time, kicked_)
                                : follow<Plain>(paths_, *member.particle, species_, member.time, kicked_);
  }
  [[nodiscard, gnu::noinline]] bool meets_surface(const Real3& x, const Real3& distance) const {
    return first_contact(paths_.scene, x, distance, 1).surface >= 0;
  }

  /// One turn of `follow_orbit`'s loop. `undo_kick` takes half the mean field's kick off first.
  Outcome take_arc(Orbits& o, bool undo_kick) const {
    const Sheath& sheath = paths_.sheath;
    const Mesh& mesh = paths_.scene.mesh;
    const IntLanes index = __builtin_convertvector(o.node, IntLanes);
    std::array<Lanes, 8> f;
    TUISKU_UNROLL
    for (int k = 0; k < 8; ++k)
      f[k] = gather(pointer(sheath.mean_potential) + sheath.layout.offset(corner_offset(k)), index);
    to_coefficients(f.data());
    const Triple<Lanes> pull = acceleration_(f, o.p);
    if (undo_kick) o.v = o.v - 0.5 * pull;

    const Arc<Lanes> arc = next_arc(o.p, inverse_h_ * o.v, inverse_h_ * pull, o.time);
    o.time -= arc.time;
    Outcome outcome{(o.time <= 0) & (arc.face < 0), {}};
    for (auto near = to_bits(gather(pointer(sheath.clearance), index) <= 0); near != 0; near &= near - 1) {
      const int l = __builtin_ctzll(near);
      const auto lane = [l](const Triple<Lanes>& t) { return Real3{t[0][l], t[1][l], t[2][l]}; };
      if (meets_surface(lane(o.cell + o.p), lane(arc.end - o.p))) outcome.given_up |= lane_bits() == 1 << l;
    }
    for (int l = 0; l < lanes && sheath.wires.exist(); ++l)
      if (sheath.wires.are_near(index[l])) outcome.given_up |= lane_bits() == 1 << l;
    const Lanes half = outcome.ended ? Lanes{} + 0.5 : Lanes{};
    o.v = o.v + Triple<Lanes>{arc.time, arc.time, arc.time} * acceleration_(f, 0.5 * (o.p + arc.end)) -
          Triple<Lanes>{half, half, half} * acceleration_(f, arc.end);
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      const Lanes step =
          (arc.face == high_wall(a) ? Lanes{} + 1 : Lanes{}) - (arc.face == low_wall(a) ? Lanes{} + 1 : Lanes{});
      const LaneMask outside = (o.cell[a] + step < 0) | (o.cell[a] + step >= mesh.cells[a]);
      o.moved[a] += step;
      outcome.given_up |=
          (o.moved[a] * o.moved[a] > sheath.reach * sheath.reach) | (mesh.periodic(a) ? LaneMask{} : outside);
      o.cell[a] += outside ? step - step * mesh.cells[a] : step;
      o.node += double(sheath.layout.stride[a]) * step;
      o.p[a] = arc.end[a] - step;
    }
    return outcome;
  }

  const Paths& paths_;
  Real3 inverse_h_;
  Acceleration acceleration_;
  int species_, count_ = 0;
  bool kicked_;
  Member members_[capacity];
  Record motions_[capacity], cells_[capacity];  ///< the Orbits between arcs
};

}  // namespace tuisku
