#include "kernels/particles/losses.hpp"

#include "kernels/particles/impacts.hpp"

namespace tuisku {

void book_losses(const ParticleContext& context, const MoverBuffer& movers) {
  for_each_impact(
      "tuisku::particles::book_losses", context, movers, KOKKOS_LAMBDA(const Impact& impact, Route& route) {
        book_count(context, impact.species, Ledger::absorbed_by(impact.target));
        const bool here = context.block.cells.contains(cell_of(impact.x));
        if (here) book_charge(context, impact.x, impact.species, -1);
        route = here || context.ledger.charge.size() == 0 ? Route::empty()
                                                          : context.router.to_ledger(impact.x, impact.species);
      });
}

void book_arrived_losses(const ParticleContext& context, const MoverBuffer& movers, int first_slot) {
  if (first_slot == movers.size || context.ledger.charge.size() == 0) return;
  Kokkos::parallel_for(
      "tuisku::particles::book_arrived_losses", Range(first_slot, movers.size), KOKKOS_LAMBDA(std::int64_t n) {
        if (movers.routes(n).state() != Route::State::to_ledger) return;
        book_charge(context, movers.particles(n).x, context.router.species_of(movers.routes(n)), -1);
        movers.routes(n) = Route::empty();
      });
}

void take_booked_charge(const Ledger& ledger, const Array<double>& change) {
  Kokkos::parallel_for(
      "tuisku::particles::take_booked_charge", Range(0, change.size()), KOKKOS_LAMBDA(std::int64_t i) {
        change(i) = ledger.quantum * double(ledger.charge(i));
        ledger.charge(i) = 0;
      });
}

}  // namespace tuisku
