#include "kernels/particles/surfaces/emission.hpp"

#include "kernels/particles/scan.hpp"
#include "kernels/particles/surfaces/impacts.hpp"
#include "kernels/particles/surfaces/orbits.hpp"
#include "physics/cathode.hpp"
#include "physics/tags.hpp"
#include "physics/tuned.hpp"

namespace tuisku {
namespace {

/// A new particle, with the square of its speed along the normal. That is negative if it is absorbed again at once.
struct Start {
  Real3 x;
  double squared, time;
};

/// Within a cell of a surface that is not a plane of the grid, the potential has hills and wells of up to an eighth of
/// its fall over that cell. Where that fall dwarfs a new particle's energy, the potential a cell away decides its fate.
/// One that is driven off starts there if a hill would hold it back. One that is pulled back never leaves: a well
/// would keep it until the noise had given it the energy to free more.
KOKKOS_INLINE_FUNCTION Start past_ripples(const Scene& scene, const Sheath& sheath, double twice_ratio,
                                          const Impact& birth, const Start& start) {
  constexpr int samples = 4;
  const Real3 way = unit(birth.normal * scene.mesh.inverse_h());
  if (scene.mesh.dimensions() < 2 || !is_in_box(start.x + way, scene.mesh)) return start;
  double first = 0, left = 0, least = 0;
  for (int n = 0; n <= samples; ++n) {
    const Real3 place = start.x + (double(n) / samples) * way;
    const Int3 cell = cell_of(place);
    const double potential = cell_potential(sheath.mean(cell).data(), place - to_real(cell)) +
                             sheath.of_wires(cell, place - to_real(cell)).potential;
    first = n == 0 ? potential : first;
    left = start.squared + twice_ratio * (first - potential);
    least = std::min(least, left);
  }
  if (std::abs(left) < tuned::ripple_ratio * dot(birth.v, birth.v) || least == 0) return start;
  if (left < 0) return {start.x, left, 0};
  return first_contact(scene, start.x + 1e-4 * way, way, 1).surface < 0 ? Start{start.x + way, left, 0} : start;
}

/// The mover buffer's slots for new particles.
struct Emitter {
  Router router;
  Sheath sheath;
  Bookkeeper books;
  SurfaceTally tally;
  ImpulseTally impulses;
  Insulators insulators;
  Pointer<Particle> particles;
  Pointer<Route> routes;
  Pointer<double> times;

  /// Whether the space charge within a cell of a source turns a particle back.
  KOKKOS_INLINE_FUNCTION bool holds_back(const Scene& scene, const SpotPatch& patch, const Spot& spot, double share,
                                         double draw, const Real3& uniform_field) const {
    const Real3 way = unit(spot.normal * scene.mesh.inverse_h()), end = spot.x + way;
    if (patch.perveance == 0 || !is_in_box(end, scene.mesh)) return false;
    const int target = scene.target_of(spot.surface);
    const Int3 cell = cell_of(spot.x), next = cell_of(end);
    const Real3 p = spot.x - to_real(cell), q = end - to_real(next);
    double fall = cell_potential(sheath.now(cell).data(), p) - cell_potential(sheath.now(next).data(), q) -
                  sheath.of_wires(next, q).potential + dot(uniform_field, way * scene.mesh.h);
    if (target >= wall_count)
      fall += sheath.fall(target, cell, p) + sheath.across_coating(target, cell, p, spot.normal);
    const Species& kind = books.species[patch.species];
    const double gap = dot(way * scene.mesh.h, spot.normal);
    return !passes_space_charge(share * patch.perveance * gap * gap, 2 * kind.charge / kind.mass * fall, patch.speed,
                                patch.thermal_speed, draw);
  }

  /// Books a particle that leaves a surface, with the velocity that it has at that surface's own potential. From there
  /// it falls or climbs to the grid's. If it cannot, it is absorbed again at once, as is one that `is_held`.
  KOKKOS_INLINE_FUNCTION void give_birth(const Scene& scene, int slot, const Impact& birth, int surface, double time,
                                         double tag, bool is_held = false) const {
    books.count(birth.species, books.ledger.emitted_by(birth.target));
    books.charge(birth.x, birth.species, 1);
    book_on_coating(sheath.faces, birth, router.species + birth.species);
    insulators.book(birth, -1);
    tally_at(tally, birth, router.species + birth.species);

    const double speed = dot(birth.v, birth.normal);
    Start start{birth.x, is_held ? -1 : speed * speed, time};
    if (birth.target >= wall_count && !is_held) {
      const Int3 cell = cell_of(birth.x);
      const Real3 p = birth.x - to_real(cell);
      const Species& kind = books.species[birth.species];
      const double twice_ratio = 2 * kind.charge / kind.mass;
      start.squared += twice_ratio * (sheath.fall(birth.target, cell, p) - sheath.of_wires(cell, p).potential +
                                      sheath.across_coating(birth.target, cell, p, birth.normal));
      if (insulators.has(birth.target))
        start.squared += twice_ratio * insulators.potential(pointer(sheath.potential), cell, p, birth.normal);
      start = past_ripples(scene, sheath, twice_ratio, birth, start);
    }
    const double squared = start.squared;
    constexpr double least = 1e-100;  // so that even a cold particle's velocity tells the side that it is on
    const double onward = squared < 0 ? -std::max(speed, double{least}) : std::sqrt(std::max(squared, double{least}));
    particles[slot] = {tagged(start.x, router.mesh, tag), birth.v - speed * birth.normal + onward * birth.normal};
    routes[slot] = squared < 0 ? router.absorbed(birth.species, surface) : Router::to_follow(birth.species);
    times[slot] = start.time;
    if (squared >= 0) impulses.add(scene, birth.target, birth.species, birth.x, -1 * particles[slot].v);
  }
};

Emitter make_emitter(const EmissionStep& step, int slots) {
  const int first = add_slots(step.movers, slots);
  reserve(step.newborn.times, slots);
  return {step.paths.router,
          step.paths.sheath,
          step.books,
          step.tally,
          step.paths.impulses,
          step.paths.insulators,
          pointer(step.movers.particles) + first,
          pointer(step.movers.routes) + first,
          pointer(step.newborn.times)};
}

/// Calls act(rule, count, random) for each rule by which an impact sends out particles.
template <class Act>
KOKKOS_INLINE_FUNCTION void for_each_yield(const SecondaryRules& rules, const Router& router, const Random& of_step,
                                           const Impact& impact, Act act) {
  constexpr double most = 1 << 20;  // which the run refuses anyway, and an integer can hold
  const int pair = impact.target * router.species + impact.species;
  for (int r = rules.first(pair); r < rules.first(pair + 1); ++r) {
    const SecondaryRule& rule = rules.rules(r);
    Random random = of_step.branch(r).branch(identity_at(impact.x, router.mesh));
    const double drawn = rule.mean(rules.rows.data(), impact.v, impact.normal) + random.uniform();
    if (drawn >= 1) act(rule, int(std::min(drawn, double{most})), random);
  }
}

}  // namespace

void emit_from_spots(const EmissionStep& step, const SpotSources& sources, double share, const Real3& uniform_field) {
  const int slots = int(sources.patch_of_slot.size());
  if (slots == 0) return;
  const Emitter emitter = make_emitter(step, slots);
  const Scene scene = step.paths.scene;
  const Random of_step = step.random;
  launch(
      "tuisku::emission::photo", Range(0, slots), KOKKOS_LAMBDA(std::int64_t n) {
        const SpotPatch& patch = sources.patches(sources.patch_of_slot(n));
        const int number = int(n) - patch.first_slot;
        Random random = of_step.branch(patch.name).branch(number);
        emitter.routes[n] = Route::empty();
        if (number + random.uniform() >= share * patch.mean) return;  // a patch's last particle comes by chance
        const Spot& spot = sources.spots(patch.first_spot + int(random.uniform() * patch.spots));
        Real3 v = emitted_velocity(spot.normal, random);
        const bool is_held = emitter.holds_back(scene, patch, spot, share, dot(v, spot.normal), uniform_field);
        v = patch.thermal_speed * v;
        if (patch.speed > 0)
          v = with_normal_speed(v, spot.normal, dot(v, spot.normal) * dot(v, spot.normal) + patch.speed * patch.speed,
                                1);
        const double time = random.uniform();
        emitter.give_birth(scene, int(n),
                           {patch.species, scene.target_of(spot.surface), nullptr, spot.x, spot.normal, v},
                           spot.surface, time, random.uniform(), is_held);
      });
  follow_emitted(step.paths, step.movers, step.movers.size - slots, step.newborn.times);
}

std::int64_t count_secondaries(const EmissionStep& step, const SecondaryRules& rules, int first_slot) {
  const int size = step.movers.size - first_slot;
  reserve(step.newborn.counts, size);
  const Array<int> counts = slice(step.newborn.counts, 0, size);
  const Array<std::int64_t> total = step.newborn.total;
  set_zero(counts);
  set_zero(total);
  const Router router = step.paths.router;
  const Random of_step = step.random;
  const Route* routes = step.movers.routes.data() + first_slot;
  for_each_impact(
      "tuisku::emission::count", {step.paths.router, step.paths.scene, step.movers, first_slot},
      KOKKOS_LAMBDA(const Impact& impact, Route& route) {
        int count = 0;
        for_each_yield(rules, router, of_step, impact, [&](const SecondaryRule&, int more, Random&) { count += more; });
        if (count == 0) return;
        counts(&route - routes) = count;
        add_atomically(total(0), std::int64_t{count});
      });
  return element(total, 0);
}

void emit_secondaries(const EmissionStep& step, const SecondaryRules& rules, int first_slot, bool fly) {
  const int size = step.movers.size - first_slot;
  reserve(step.newborn.first, size + 1);
  const Array<int> counts = step.newborn.counts, first = step.newborn.first;
  const int slots = offsets(
      "tuisku::emission::offsets", size, first, KOKKOS_LAMBDA(int n) { return counts(n); });
  const Emitter emitter = make_emitter(step, slots);
  const Scene scene = step.paths.scene;
  const Random of_step = step.random;
  const Pointer<const Particle> parents = pointer(step.movers.particles) + first_slot;
  const Pointer<const Route> routes = pointer(step.movers.routes) + first_slot;
  // A thread for each secondary, since a loop over births needs more registers than it has.
  launch(
      "tuisku::emission::secondaries", Range(0, slots), KOKKOS_LAMBDA(std::int64_t slot) {
        int parent = 0;
        for (int span = size; span > 1; span -= span / 2) parent += first(parent + span / 2) <= slot ? span / 2 : 0;
        const Router& router = emitter.router;
        const int surface = router.surface_of(routes[parent]);
        Impact birth = scene.impact(parents[parent], router.species_of(routes[parent]), surface);

        const std::uint64_t draws = fly ? 5 : 4;  // of each secondary: its velocity, time and tag
        const SecondaryRule* rule = rules.rules.data();
        Random random;
        int older = int(slot) - first(parent);
        for_each_yield(rules, router, of_step, birth, [&](const SecondaryRule& by, int count, const Random& stream) {
          if (older < 0) return;
          rule = &by;
          random = stream;
          random.skip(draws * older);
          older -= count;
        });

        const Real3 v = emitted_velocity(birth.normal, random);
        birth.species = rule->species;
        birth.v = (rule->thermal_speed + rule->speed_share * norm(birth.v) / norm(v)) * v;
        const double time = fly ? random.uniform() : 0;
        emitter.give_birth(scene, int(slot), birth, surface, time, random.uniform());
      });
  follow_emitted(step.paths, step.movers, step.movers.size - slots, step.newborn.times);
}

}  // namespace tuisku
