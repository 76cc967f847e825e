#include "kernels/particles/store/births.hpp"

#include "kernels/particles/surfaces/orbits.hpp"
#include "kernels/particles/surfaces/solids.hpp"

namespace tuisku {

void give_births(const Births& births, const Paths& paths, const Array<int>& solid, const Bookkeeper& books,
                 Newborn& newborn, MoverBuffer& movers) {
  const int count = int(births.slots()), most = int(std::ceil(births.mean));
  if (count == 0) return;
  const NewSlots slots = fill_slots(movers, count);
  reserve(newborn.times, count);
  const Pointer<double> times = pointer(newborn.times);
  const Scene scene = paths.scene;
  for_each_piece(
      "tuisku::sources::in_volume", count, KOKKOS_LAMBDA(int slot) {
        const Mesh& mesh = scene.mesh;
        const Population& population = births.population;
        const Int3 cell = births.cells[slot / most];
        Random shared = population.places.branch(ravel(cell, mesh.cells)).branch(slot % most);
        slots.routes[slot] = Route::empty();
        if (slot % most + shared.uniform() >= births.mean) return;  // the last of a cell comes by chance
        Real3 x = to_real(cell);
        TUISKU_UNROLL
        for (int a = 0; a < 3; ++a) x[a] += mesh.flat(a) ? 0.5 : (1 - 1e-9) * shared.uniform();
        if (!births.region.any_encloses([](int) { return true; }, x * mesh.h, mesh.active()) ||
            inside_any(scene, solid, x))
          return;
        Random own = population.random.branch(ravel(cell, mesh.cells)).branch(slot % most);
        books.count(births.species, books.ledger.born());
        books.charge(x, births.species, 1);
        times[slot] = shared.uniform();
        slots.particles[slot].x = tagged(x, mesh, own.uniform());
        const double scale = population.kappa.scale(own);
        slots.particles[slot].v = population.drift + scale * (population.thermal_speed * own.normal_triple());
        slots.routes[slot] = Router::to_follow(births.species);
      });
  follow_emitted(paths, movers, movers.size - count, newborn.times);
}

}  // namespace tuisku
