// The particles that surfaces have absorbed in a step, for whatever needs to know of them.
#pragma once

#include "kernels/particles/context.hpp"

namespace tuisku {

/// Calls handle(impact, route) for each, after the pass and the entries. `book_losses` must be the last to do so, since
/// it frees their slots through the route.
template <class Handle>
void for_each_impact(const char* label, const ParticleContext& context, const MoverBuffer& movers, Handle handle) {
  const Router router = context.router;
  const Scene scene = context.scene;
  Kokkos::parallel_for(
      label, Range(0, movers.size), KOKKOS_LAMBDA(std::int64_t n) {
        Route& route = movers.routes(n);
        if (route.state() == Route::State::absorbed)
          handle(scene.impact(movers.particles(n), router.species_of(route), router.surface_of(route)), route);
      });
}

}  // namespace tuisku
