#include "kernels/particles/store/create.hpp"

#include "kernels/particles/store/queued_movers.hpp"
#include "kernels/particles/surfaces/solids.hpp"

namespace tuisku {
namespace {

struct Entries {
  Scene scene;
  Array<int> solid;
  Bookkeeper books;
  std::int64_t step;
  NewSlots slots;
  Pointer<double> times;
  FollowList list;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Random stream_of(const Inlet& inlet) const {
    return inlet.population.random.branch(1 + inlet.wall).branch(step);
  }

  /// Puts an inlet's n-th particle on its wall and books it, if it comes.
  KOKKOS_FORCEINLINE_FUNCTION void place(const Inlet& inlet, const Random& stream, int n) const {
    const int slot = inlet.first_slot + n;
    const Mesh& mesh = scene.mesh;
    const Int3 cell = inlet.faces[n / inlet.most];
    Random random = stream.branch(ravel(cell, mesh.cells)).branch(n % inlet.most);
    slots.routes[slot] = Route::empty();
    if (double(n % inlet.most) + random.uniform() >= inlet.mean) return;  // the last of a face comes by chance
    const double scale = entering_scale(inlet.population, inlet.wall, random);
    if (scale == 0) return;
    const Particle particle = entering_particle(inlet.population, scale, mesh, inlet.wall, cell, random);
    Real3 just_inside = particle.x;
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) just_inside[a] += a == inlet.wall / 2 ? 1e-4 * inward(inlet.wall) : 0;
    if (inside_any(scene, solid, just_inside)) return;
    books.count(inlet.species, books.ledger.entered());
    books.charge(into_box(particle.x, mesh.cells), inlet.species, 1);
    slots.particles[slot] = particle;
    times[slot] = random.uniform();
    slots.routes[slot] = Router::to_follow(inlet.species);
    list.add(slot);
  }
};

}  // namespace

void load(const Router& router, const Scene& scene, const Array<int>& solid, int species, const Population& population,
          int first_tile, int end_tile, MoverBuffer& movers) {
  const Tiling tiling = router.tiling;
  const std::int64_t per_tile = std::int64_t{tiling.cells_per_tile()} * population.per_cell;
  const std::int64_t count = (end_tile - first_tile) * per_tile;
  const NewSlots slots = fill_slots(movers, count);
  launch(
      "tuisku::particles::load", Range(0, count), KOKKOS_LAMBDA(std::int64_t n) {
        const Box box = tiling.box(first_tile + int(n / per_tile));
        // Cells take turns, so that neighbours in a page do not wait on each other's additions to one cell's sums.
        const Int3 cell = tiling.cell(box, int(n % tiling.cells_per_tile()));
        slots.routes[n] = Route::empty();
        if (!box.contains(cell)) return;
        const Mesh& mesh = scene.mesh;
        Particle particle = loaded_particle(population, mesh, cell, int(n % per_tile / tiling.cells_per_tile()));
        particle.x = into_box(particle.x, mesh.cells);
        if (inside_any(scene, solid, particle.x)) return;
        slots.particles[n] = particle;
        slots.routes[n] = router.to_bin(particle.x, species);
      });
}

void Inlets::add(const Block& block, int species, const Population& population, int wall) {
  const int axis = wall / 2, layer = wall == low_wall(axis) ? 0 : block.mesh.cells[axis] - 1;
  Box faces = block.cells;
  faces.low[axis] = std::max(faces.low[axis], layer);
  faces.high[axis] = std::min(faces.high[axis], layer + 1);
  const double mean = trials_per_face(population, block.mesh, wall), more = double(faces.size()) * std::ceil(mean);
  if (more == 0) return;
  require_countable(slots + more);
  list.push_back({species, population, wall, faces, mean, int(std::ceil(mean)), slots, slots + int(more)});
  slots += int(more);
}

void inject(const Scene& scene, const Array<int>& solid, const Bookkeeper& books, const Inlets& inlets,
            std::int64_t step, MoverBuffer& movers) {
  constexpr const char* label = "tuisku::particles::inject";
  const NewSlots slots = fill_slots(movers, inlets.slots);
  movers.entries = inlets.slots;
  reserve(movers.entry_times, inlets.slots);
  const Entries entries{
      scene, solid, books, step, slots, pointer(movers.entry_times), follow_list(movers, Count::to_follow)};
#if TUISKU_CPU_VARIANT
  constexpr int run = 512;
  for (const Inlet& inlet : inlets.list) {
    const int count = inlet.end_slot - inlet.first_slot;
    const Random stream = entries.stream_of(inlet);
    for_each_piece(label, ceil_div(count, run), [&](int piece) {
      for (int n = piece * run; n < std::min(count, (piece + 1) * run); ++n) entries.place(inlet, stream, n);
    });
  }
#else
  const Pointer<const Inlet> all = pointer(inlets.on_device);
  for_each_piece(
      label, inlets.slots, KOKKOS_LAMBDA(int slot) {
        int own = 0;
        while (slot >= all[own].end_slot) ++own;
        entries.place(all[own], entries.stream_of(all[own]), slot - all[own].first_slot);
      });
#endif
}

}  // namespace tuisku
