// One tile's share of the pass over the particles, in the variant for a CPU.
//
// A page is kicked and moved in vectors. Its leavers are then sent off one by one. Pages go from last to first, so a
// hole is filled by a particle that is already done.
#pragma once

#include "kernels/particles/push/cpu_line.hpp"

namespace tuisku {

/// A thread's own segment of the mover buffer.
struct MoverSlots {
  Pointer<Particle> particles;
  Pointer<Route> routes;
  int used;
};

template <class Visit>
[[gnu::always_inline]] inline void for_each_downward(PageMask which, Visit visit) {
  while (which != 0) {
    const int i = Page::size - 1 - __builtin_clzll(which);
    which ^= PageMask{1} << i;
    visit(i);
  }
}

/// `Pages` is a SpacePages or a LinePages, and `Work` a TilePass.
template <class Pages, class Work>
void run_tile(const CellSums& sums, const Work& pass, int tile, MoverSlots& slots) {
  constexpr DepositKind kind = Pages::Sum::kind;
  const Store& store = pass.store;
  const Mesh& mesh = pass.router.mesh;
  const TileFrame frame(store.tiling, tile);
  const bool near = pass.is_near(frame, tile), deposits = sums.kept;
  const int cells = store.tiling.cells_per_tile();
  Record field[Tiling::most_cells];
  for (int n = 0; n < cells; ++n) pass.read_field(frame, tile, near, n, field[n].value);
  MagneticTile magnetic;
  if constexpr (Work::turns) magnetic.read(pass.motion.field, store.tiling, frame);
  const SumsLayout places{kind, store.species, cells};
  if (deposits) std::fill_n(places.find(sums, tile, 0), places.of_tile(), Vec{});

  MoverSlots out = slots;
  double pushed = 0, kinetic = 0;
  for (int species = 0; species < store.species; ++species) {
    const int bin = store.bin(tile, species), total = store.count(bin);
    const double depth = pass.depth_for(species);
    Pages pages(pass.motion_of(species),
                {frame, field, pass.species[species], mesh.h, mesh.inverse_h(), near, depth,
                 deposits ? places.find(sums, tile, species) : nullptr, Work::turns ? &magnetic : nullptr});
    const auto page_at = [origin = store.origin, table = pointer(store.pages) + store.first_page(bin)](int n) -> Page& {
      return *reinterpret_cast<Page*>(origin + table[n]);
    };
    Candidates<decltype(pass.gas.null_collisions(mesh, species))> candidates{pass.gas.null_collisions(mesh, species)};
    unsigned remaining = total;
    for (int n = ceil_div(total, int{Page::size}) - 1; n >= 0; --n) {
      Page& page = page_at(n);
      const int size = std::min(total - n * Page::size, int{Page::size});
      const Page& upcoming = n > 0 ? page_at(n - 1) : store.page(std::min(bin + 2, store.bins()), -1);
      const PageMask leavers = first_particles(size) & ~pages.move(page, size, upcoming, candidates);
      for_each_downward(leavers, [&](int i) {
        prefetch(address(out.particles) + out.used + 32);
        Particle& mover = out.particles[out.used];
        mover = page.get(i);
        Route& route = out.routes[out.used++];
        const Real3 move = pages.distance(page, i);
        const bool is_picked = Work::has_gas && (candidates.picked >> i & 1) != 0;
        route = is_picked ? pass.router.to_collide(species) : Router::to_follow(species);
        if (is_picked) return;
        if (pass.is_clear(move, field[near ? frame(mover.x).cell : 0].value[0] - depth))
          pass.move_freely(mover, move, species, route);
        else if (!Work::is_shift && near && depth > 0)
          route = pass.router.to_orbit(species);
      });
      for_each_downward(leavers, [&](int i) {
        --remaining;
        page.set(i, page_at(int(remaining / Page::size)).get(int(remaining % Page::size)));
      });
    }
    if constexpr (Work::has_gas) pass.gas.tally.add_absorbed(species, lane_sum(candidates.gained));
    store.count(bin) = int(remaining);
    pushed += pass.species[species].mass / 2 * pages.work();
    kinetic += pass.species[species].mass / 2 * pages.finish(cells);
  }
  pass.pushed[tile] = pushed;
  pass.kinetic[tile] = kinetic;
  slots = out;
}

}  // namespace tuisku
