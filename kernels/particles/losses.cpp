#include "kernels/particles/losses.hpp"

namespace tuisku {

void book_losses(const Stage& stage, const Mailbox& mail) {
  Kokkos::parallel_for(
      "tuisku::particles::book_losses", Range(0, mail.size), KOKKOS_LAMBDA(std::int64_t n) {
        if (mail.keys(n) >= Router::discarded) return;
        const Router::Landing landing = stage.router.landing(mail.keys(n));
        const Real3 x = mail.particles(n).x;
        book_count(stage, stage.ledger.absorbed(landing.kind, landing.target));
        const bool here = stage.block.cells.contains(cell_of(x));
        if (here) book_charge(stage, x, landing.kind, -1);
        mail.keys(n) =
            here || stage.ledger.charge.size() == 0 ? Router::discarded : stage.router.key(x, landing.kind, true);
      });
}

void book_arrived_losses(const Stage& stage, const Mailbox& mail, int first_slot) {
  if (first_slot == mail.size) return;
  Kokkos::parallel_for(
      "tuisku::particles::book_arrived_losses", Range(first_slot, mail.size), KOKKOS_LAMBDA(std::int64_t n) {
        if (!Router::lost(mail.keys(n))) return;
        book_charge(stage, mail.particles(n).x, stage.router.kind(mail.keys(n)), -1);
        mail.keys(n) = Router::discarded;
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
