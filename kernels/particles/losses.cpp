#include "kernels/particles/losses.hpp"

namespace tuisku {

void book_losses(const ParticleContext& context, const MoverBuffer& movers) {
  Kokkos::parallel_for(
      "tuisku::particles::book_losses", Range(0, movers.size), KOKKOS_LAMBDA(std::int64_t n) {
        if (movers.keys(n) >= Router::discarded) return;
        const Router::Landing landing = context.router.landing(movers.keys(n));
        const Real3 x = movers.particles(n).x;
        book_count(context, context.ledger.absorbed(landing.kind, landing.target));
        const bool here = context.block.cells.contains(cell_of(x));
        if (here) book_charge(context, x, landing.kind, -1);
        movers.keys(n) =
            here || context.ledger.charge.size() == 0 ? Router::discarded : context.router.key(x, landing.kind, true);
      });
}

void book_arrived_losses(const ParticleContext& context, const MoverBuffer& movers, int first_slot) {
  if (first_slot == movers.size) return;
  Kokkos::parallel_for(
      "tuisku::particles::book_arrived_losses", Range(first_slot, movers.size), KOKKOS_LAMBDA(std::int64_t n) {
        if (!Router::lost(movers.keys(n))) return;
        book_charge(context, movers.particles(n).x, context.router.kind(movers.keys(n)), -1);
        movers.keys(n) = Router::discarded;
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
