#include "kernels/particles/surfaces/losses.hpp"

#include "kernels/particles/cell_field.hpp"
#include "kernels/particles/store/book_tasks.hpp"

namespace tuisku {

void book_losses(const Impacts& impacts, const Bookkeeper& books, const Faces& faces) {
  for_each_impact(
      "tuisku::particles::book_losses", impacts, KOKKOS_LAMBDA(const Impact& impact, Route& route) {
        books.count(impact.species, Ledger::absorbed_by(impact.target));
        books.charge(impact.x, impact.species, -1);
        book_on_coating(faces, impact, impact.species);
        route = Route::empty();
      });
}

void turn_back_bound(const Impacts& impacts, const Bookkeeper& books, const Array<int>& may_return,
                     const Array<double>& potential) {
  const Router router = impacts.router;
  const Pointer<Particle> particles = pointer(impacts.movers.particles);
  const Route* routes = impacts.movers.routes.data();
  for_each_impact(
      "tuisku::particles::turn_back", impacts, KOKKOS_LAMBDA(const Impact& impact, Route& route) {
        if (impact.target >= wall_count || may_return(impact.species) == 0) return;
        const Species& kind = books.species[impact.species];
        const Int3 cell = cell_of(impact.x);
        const Corners f = coefficients_in(pointer(potential), books.layout, cell);
        if (kind.mass / 2 * dot(impact.v, impact.v) +
                kind.charge * cell_potential(f.data(), impact.x - to_real(cell)) >=
            0)
          return;
        particles[&route - routes].v = -1 * impact.v;
        route = router.to_bin(impact.x, impact.species);
      });
}

void take_booked_charge(const Ledger& ledger, const MoverBuffer& movers, const Array<double>& change) {
  const TakeCharge task{{int(change.size())}, movers.count(), ledger.quantum, ledger.charge.data(), change.data()};
  submit("tuisku::particles::take_booked_charge", task);
}

void take_counts(const Ledger& ledger, Outlet<std::int64_t> outlet) {
  const TakeCounts task{{int(ledger.counts.size())}, ledger.counts.data(), outlet};
  submit("tuisku::ledger::take_counts", task);
}

}  // namespace tuisku
