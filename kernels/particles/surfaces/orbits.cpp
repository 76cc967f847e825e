#include "kernels/particles/surfaces/orbits.hpp"

#include "kernels/particles/store/queued_movers.hpp"
#include "kernels/particles/surfaces/follow.hpp"
#if TUISKU_CPU_VARIANT
#include "kernels/particles/store/cpu_runs.hpp"
#include "kernels/particles/surfaces/cpu_orbits.hpp"
#endif

namespace tuisku {
namespace {

constexpr const char *orbits_label = "tuisku::particles::orbits", *emitted_label = "tuisku::particles::orbits::emitted";

/// A step's path follows from the velocity alone, and a shift's needs the potential again.
template <class Policy>
struct FollowShift {
  Paths paths;
  Layout layout;
  Pointer<const double> potential;
  Shift motion;

  KOKKOS_INLINE_FUNCTION Route operator()(int /*slot*/, Particle& particle, Route route) const {
    const int species = paths.router.species_of(route);
    const Int3 cell = cell_of(particle.x);
    const Corners f = coefficients_in(potential, layout, cell);
    const Move<double> move = motion.of(paths.species(species), paths.router.mesh.inverse_h())(
        particle.v, cell_gradient(f.data(), particle.x - to_real(cell)));
    return follow_shift<Policy>(paths, particle, move.distance, species);
  }
};

/// The second half of a step's move.
template <class Policy>
struct FollowRest {
  Paths paths;

  KOKKOS_INLINE_FUNCTION Route operator()(int /*slot*/, Particle& particle, Route route) const {
    const int species = paths.router.species_of(route);
    // Its velocity is the true one, as that of a particle that enters, but far from a sheath it needs no orbit.
    const bool straight = paths.sheath.depth_for(species) > 0 && !takes_orbit(paths, particle, species, 0.5);
    return follow<Policy>(paths, particle, species, 0.5, straight);
  }
};

#if TUISKU_CPU_VARIANT

constexpr auto is_marked = [](Route route) { return route.is_to_follow(); };

/// Sets each marked mover's route to follow(slot, particle, route).
template <class Follow>
void follow_listed(const char* label, const MoverBuffer& movers, Count::Index /*counter*/, const Follow& follow) {
  for_each_run(label, movers, 0, movers.size, is_marked, [&](int /*run*/, const int* slots, int count) {
    for (int k = 0; k < count; ++k)
      movers.routes(slots[k]) = follow(slots[k], movers.particles(slots[k]), movers.routes(slots[k]));
  });
}

/// The slots first ≤ slot < end, with their orbits in vectors. Those that have had their kick have no `times`.
template <class Policy>
void follow_in_batches(const char* label, const Paths& paths, const MoverBuffer& movers, int first, int end,
                       const double* times) {
  const bool kicked = times == nullptr;
  for_each_run(label, movers, first, end, is_marked, [&](int /*run*/, const int* slots, int count) {
    for (int species = 0; species < paths.router.species && count > 0; ++species) {
      OrbitBatch orbits(paths, species, kicked);
      const Route plain = Router::to_follow(species), halting = paths.router.to_collide(species);
      const Route curved = kicked || paths.sheath.depth_for(species) == 0 ? paths.router.to_orbit(species) : plain;
      for (int k = 0; k < count; ++k) {
        Route& route = movers.routes(slots[k]);
        Particle& particle = movers.particles(slots[k]);
        const double time = kicked ? 1 : times[slots[k] - first];
        if (route.code == curved.code)
          orbits.add(particle, route, time);
        else if (route.code == plain.code || route.code == halting.code)
          route = follow_step<Policy>(paths, particle, species, route.code == halting.code, time, kicked);
      }
      orbits.flush();
    }
  });
}

#else

/// The rest of a step's move, for a particle that has had its kick or has entered.
template <class Policy>
struct FollowStep {
  Paths paths;
  Pointer<const double> entry_times;
  int entries;  ///< they have the first slots

  KOKKOS_INLINE_FUNCTION Route operator()(int slot, Particle& particle, Route route) const {
    const int species = paths.router.species_of(route);
    const bool halts = route.code == paths.router.to_collide(species).code, kicked = slot >= entries;
    return follow_step<Policy>(paths, particle, species, halts, kicked ? 1 : entry_times[slot], kicked);
  }
};

/// Sets each listed mover's route to follow(slot, particle, route).
template <class Follow>
void follow_listed(const char* label, const MoverBuffer& movers, Count::Index counter, const Follow& follow) {
  const FollowList list = follow_list(movers, counter);
  const Pointer<Particle> particles = pointer(movers.particles);
  const Pointer<Route> routes = pointer(movers.routes);
  const int threads = std::min(movers.most(), device_threads());
  for_each_piece(
      label, threads, KOKKOS_LAMBDA(int thread) {
        for (std::int64_t n = thread; n < *list.count; n += threads) {
          const int slot = list.slots[n];
          Particle particle = particles[slot];
          routes[slot] = follow(slot, particle, routes[slot]);
          particles[slot] = particle;
        }
      });
}

template <class Policy>
struct FollowEmitted {
  Paths paths;
  Pointer<Particle> particles;
  Pointer<Route> routes;
  Pointer<const double> times;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t n) const {
    if (!routes[n].is_to_follow()) return;
    Particle particle = particles[n];
    routes[n] = follow<Policy>(paths, particle, paths.router.species_of(routes[n]), times[n], false);
    particles[n] = particle;
  }
};

#endif

/// Calls work(policy) with one of the type that the run needs.
template <class Work>
void with_policy(const Paths& paths, Work work) {
  paths.has_details() ? work(Details{paths, 0}) : work(Plain{paths, 0});
}

}  // namespace

void follow_leavers(const Paths& paths, const MoverBuffer& movers) {
  with_policy(paths, [&](auto policy) {
    using Policy = decltype(policy);
#if TUISKU_CPU_VARIANT
    follow_in_batches<Policy>(orbits_label, paths, movers, 0, movers.entries, movers.entry_times.data());
    follow_in_batches<Policy>(orbits_label, paths, movers, movers.entries, movers.size, nullptr);
#else
    follow_listed(orbits_label, movers, Count::to_follow,
                  FollowStep<Policy>{paths, pointer(movers.entry_times), movers.entries});
#endif
  });
}

void follow_shifts(const Paths& paths, const Layout& layout, const Array<double>& psi, double strength,
                   const MoverBuffer& movers) {
  with_policy(paths, [&](auto policy) {
    follow_listed("tuisku::particles::orbits::shift", movers, Count::to_follow,
                  FollowShift<decltype(policy)>{paths, layout, pointer(psi), Shift{strength}});
  });
}

void follow_after_collisions(const Paths& paths, const MoverBuffer& movers) {
  with_policy(paths, [&](auto policy) {
    follow_listed("tuisku::particles::orbits::after_collisions", movers, Count::to_follow_from_gas,
                  FollowRest<decltype(policy)>{paths});
  });
}

void follow_emitted(const Paths& paths, const MoverBuffer& movers, int first_slot, const Array<double>& times) {
  with_policy(paths, [&](auto policy) {
    using Policy = decltype(policy);
#if TUISKU_CPU_VARIANT
    follow_in_batches<Policy>(emitted_label, paths, movers, first_slot, movers.size, times.data());
#else
    launch(emitted_label, Range(0, movers.size - first_slot),
           FollowEmitted<Policy>{paths, pointer(movers.particles) + first_slot, pointer(movers.routes) + first_slot,
                                 pointer(times)});
#endif
  });
}

}  // namespace tuisku
