// How a host's threads share the tiles of a pass, and the mover buffer.
#pragma once

#include "kernels/particles/push/cpu_pass.hpp"

namespace tuisku {

/// The first tile before which the given share of the work lies, counting one for each page and each tile.
inline int tile_at_share(const Store& store, std::int64_t part, std::int64_t parts) {
  int low = 0, high = store.tiling.tiles();
  const std::int64_t target = (std::int64_t{store.first_page(store.bins())} + high) * part / parts;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (store.first_page(store.bin(middle, 0)) + middle < target)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/// How many slots the worker's next tile may need.
inline int particles_ahead(Worker& worker, const Store& store) {
  int particles = 0;
  for (int species = 0; species < store.species; ++species)
    particles += store.count(store.bin(worker.next_tile, species));
  worker.largest_tile = std::max(worker.largest_tile, particles);
  return particles;
}

/// Slots for the tiles that a worker has left, if they lose particles as those before them did.
inline std::int64_t room_to_finish(const Worker& worker) {
  if (worker.next_tile == worker.end_tile) return 0;
  const int done = worker.next_tile - worker.first_tile, left = worker.end_tile - worker.next_tile;
  const double per_tile = done > 0 ? 1.05 * worker.moved / done : worker.largest_tile / 64.0;
  return std::int64_t(per_tile * left) + worker.largest_tile;
}

struct PassLauncher {
  const PassSetup& setup;
  const Pass& pass;
  Schedule& schedule;
  MoverBuffer& movers;

  template <class Sum, class TileWork>
  void push(const TileWork& work) const {
    if constexpr (!Sum::kind.magnetized && !TileWork::turns)
      if (is_along_x(setup))
        return share_tiles(work.store,
                           [&](int tile, MoverSlots& out) { run_tile<LinePages<Sum>>(setup.sums, work, tile, out); });
    share_tiles(work.store, [&](int tile, MoverSlots& out) {
      run_tile<SpacePages<Sum, decltype(work.motion_of(0)), TileWork::turns>>(setup.sums, work, tile, out);
    });
  }

  template <class TileWork>
  void shift(const TileWork& work) const {
    share_tiles(work.store, [&](int tile, MoverSlots& out) {
      (pass.kind.implicit
           ? run_tile<SpacePages<Deposit<true, false>, Shift::OfSpecies>, TileWork>
           : run_tile<SpacePages<Deposit<false, false>, Shift::OfSpecies>, TileWork>)(setup.sums, work, tile, out);
    });
  }

  void share_tiles(const Store& store, const std::function<void(int, MoverSlots&)>& run) const {
    std::vector<Worker>& workers = schedule.workers;
    const auto count = std::int64_t(workers.size());
    for (std::int64_t w = 0; w < count; ++w) {
      const int first = tile_at_share(store, w, count);
      workers[w] = {first, first, tile_at_share(store, w + 1, count), 0, 0};
    }
    std::int64_t segment = schedule.segment;
    do {
      const int first = add_slots(movers, segment * count);
      int end = first;
      launch("tuisku::particles::advance", as_threads_come_free(count), [&](std::int64_t w) {
        Worker worker = workers[w];
        MoverSlots out{pointer(movers.particles) + first + w * segment, pointer(movers.routes) + first + w * segment,
                       0};
        while (worker.next_tile < worker.end_tile && particles_ahead(worker, store) <= segment - out.used)
          run(worker.next_tile++, out);
        if (w + 1 < count)
          std::fill_n(span(out.routes + out.used, segment - out.used), segment - out.used, Route::empty());
        else
          end = first + int(w * segment) + out.used;  // later kernels need not pass over the last worker's spare slots
        worker.moved += out.used;
        workers[w] = worker;
      });
      movers.size = end;
      segment = 0;
      for (const Worker& worker : workers) segment = std::max(segment, room_to_finish(worker));
    } while (segment > 0);
    for (const Worker& worker : workers) {
      schedule.segment = std::max(schedule.segment, std::int64_t(1.05 * worker.moved) + worker.largest_tile);
      movers.leavers += worker.moved;
    }
  }
};

}  // namespace tuisku
