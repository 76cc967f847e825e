#include "kernels/particles/collisions/gas.hpp"

#include "kernels/particles/store/queued_movers.hpp"
#include "kernels/particles/surfaces/orbits.hpp"
#include "physics/orbit.hpp"
#if TUISKU_CPU_VARIANT
#include "kernels/particles/scan.hpp"
#include "kernels/particles/store/cpu_runs.hpp"
#endif

namespace tuisku {
namespace {

struct Collider {
  Router router;
  Layout sheath_layout;
  Pointer<const double> mean_potential;
  Bookkeeper books;
  GasTally tally;
  Gases gases;
  CollisionMap map;
  Pointer<Particle> particles;
  Pointer<Route> routes;
  FollowList list;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_waiting(Route route) const {
    return route.code <= router.in_gas(0, false).code;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Particle waiting(int slot, int species) const {
    Particle particle = particles[slot];
    if (router.is_behind(routes[slot])) {
      const Int3 cell = cell_of(particle.x);
      particle.v =
          particle.v + 0.5 * Acceleration(books.species[species], router.mesh)(
                                 coefficients_in(mean_potential, sheath_layout, cell), particle.x - to_real(cell));
    }
    return particle;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Random random_of(const Particle& particle, int species) const {
    return tally.random.branch(2 * species + 1).branch(identity_at(particle.x, router.mesh));
  }

  KOKKOS_INLINE_FUNCTION void put(int slot, const Particle& particle, int species) const {
    particles[slot] = particle;
    routes[slot] = Router::to_follow(species);
    list.add(slot);
  }

  KOKKOS_INLINE_FUNCTION void book_change(const Real3& x, int species, int count) const {
    books.count(species, books.ledger.born(), count);
    books.charge(x, species, count);
  }

  KOKKOS_INLINE_FUNCTION void finish(int slot, const Particle& particle, int species, bool survives) const {
    if (survives) return put(slot, particle, species);
    book_change(particle.x, species, -1);
    routes[slot] = Route::empty();
  }

  KOKKOS_INLINE_FUNCTION void book(const Collision& collision, const Real3& x, int species) const {
    add_atomically(tally.sums(tally.entry_of_pair(collision.pair, int(collision.kind))), std::int64_t{1});
    if (collision.is_beyond_table)
      add_atomically(tally.sums(tally.entry_of_pair(collision.pair, GasTally::beyond_table)), std::int64_t{1});
    const int which = int(collision.kind) - int(Process::excitation);
    if (map.sums.size() == 0 || which < 0 || which >= CollisionMap::lists) return;
    const Layout& layout = books.layout;
    const Int3 cell = cell_of(x);
    Corners shares = corner_shapes(x - to_real(cell));
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) shares[n] *= map.weights(species);
    add_to_corners(pointer(map.sums) + which * layout.size() + layout(cell), layout, shares, 0x1p-24);
  }

  /// Returns the number of its products, for which it goes on waiting.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int collide(int slot) const {
    const int species = router.species_of(routes[slot]);
    Particle particle = waiting(slot, species);
    const Real3 before = particle.v;
    Random random = random_of(particle, species);
    const bool is_booked = router.is_booked(routes[slot]);
    int collisions = 0, products = 0;
    const bool survives = gases.collide(species, particle.v, random, [&](const Collision& collision, Random&) {
      if (!is_booked) book(collision, particle.x, species);
      collisions += int(!is_booked);
      products += collision.electrons + collision.ions;
    });
    if (collisions > 0) {
      tally.add_lost(species, dot(before, before) - (survives ? dot(particle.v, particle.v) : 0));
      for (int a = 0; a < 3 && tally.has_velocities && survives; ++a)
        tally.add(species, GasTally::velocity_lost + a, (before[a] - particle.v[a]) / tally.unit_speeds(species));
    }
    if (products == 0) finish(slot, particle, species, survives);
    return products;
  }

  /// The same collisions once more. Their products take the slots from `next` on.
  KOKKOS_INLINE_FUNCTION void repeat(int slot, int& next) const {
    const int species = router.species_of(routes[slot]);
    Particle particle = waiting(slot, species);
    Random random = random_of(particle, species);
    const bool survives = gases.collide(species, particle.v, random, [&](const Collision& collision, Random& parents) {
      const GasPair& pair = gases.pairs[collision.pair];
      Random own = parents.branch(0);
      for (int n = 0; n < collision.electrons + collision.ions; ++n) {
        const bool is_electron = n < collision.electrons;
        const Product& product =
            is_electron ? pair.electrons : (collision.kind == Process::ionization ? pair.ions : pair.negative_ions);
        const Real3 v = is_electron
                            ? collision.centre + product.speed * std::sqrt(collision.ejected_volts) * own.direction()
                            : product.speed * own.normal_triple();
        book_change(particle.x, product.species, 1);
        tally.add_lost(product.species, -dot(v, v));
        put(next++, {tagged(particle.x, router.mesh, own.uniform()), v}, product.species);
      }
    });
    finish(slot, particle, species, survives);
  }
};

Collider make_collider(const GasStep& step) {
  const Paths& paths = step.paths;
  return {paths.router,
          paths.sheath.layout,
          pointer(paths.sheath.mean_potential),
          step.books,
          step.tally,
          step.gases,
          step.map,
          pointer(step.movers.particles),
          pointer(step.movers.routes),
          follow_list(step.movers, Count::to_follow_from_gas)};
}

}  // namespace

#if TUISKU_CPU_VARIANT

// The products are counted first, so that their slots do not depend on the threads.
void collide_with_gases(const GasStep& step) {
  const int parents = step.movers.size, runs = ceil_div(parents, slots_in_run);
  reserve(step.newborn.counts, runs);
  reserve(step.newborn.first, runs + 1);
  const Array<int> counts = step.newborn.counts, first = step.newborn.first;
  Collider collider = make_collider(step);
  const auto is_waiting = [&](Route route) { return collider.is_waiting(route); };
  for_each_run("tuisku::gas::collide", step.movers, 0, parents, is_waiting, [&](int run, const int* slots, int count) {
    int products = 0;
    for (int k = 0; k < count; ++k) products += collider.collide(slots[k]);
    counts(run) = products;
  });
  const int products = step.books.ledger.has_births
                           ? offsets("tuisku::gas::offsets", runs, first, [&](int run) { return counts(run); })
                           : 0;
  if (products > 0) {
    add_slots(step.movers, products);
    collider = make_collider(step);  // the buffer may have moved
    for_each_run("tuisku::gas::products", step.movers, 0, parents, is_waiting,
                 [&](int run, const int* slots, int count) {
                   for (int k = 0, next = parents + first(run); k < count; ++k) collider.repeat(slots[k], next);
                 });
  }
  follow_after_collisions(step.paths, step.movers);
}

#else

void collide_with_gases(const GasStep& step) {
  MoverBuffer& movers = step.movers;
  const Collider collider = make_collider(step);
  const SharedSlots free = slots_for_newborn(movers);
  const std::int64_t *counts = movers.counts.data(), most_born = movers.most_born;
  const int threads = std::min(movers.most(), device_threads());
  for_each_piece(
      "tuisku::gas::collide", threads, KOKKOS_LAMBDA(int thread) {
        if (counts[Count::refused_to_leavers] > 0) return;
        SharedSlots out = free;
        out.first += int(counts[Count::left]);
        out.room = std::min(out.room - counts[Count::left], std::int64_t{most_born});
        for (std::int64_t n = thread; n < out.first; n += threads) {
          const int slot = int(n), products = collider.is_waiting(collider.routes[slot]) ? collider.collide(slot) : 0;
          if (products == 0) continue;
          const Router& router = collider.router;
          const Route route = collider.routes[slot];
          if (out.promise(products)) {
            int next = out.take(products);
            collider.repeat(slot, next);
          } else {
            collider.routes[slot] = router.in_gas(router.species_of(route), router.is_behind(route), true);
          }
        }
      });
  follow_after_collisions(step.paths, movers);
}

#endif

}  // namespace tuisku
