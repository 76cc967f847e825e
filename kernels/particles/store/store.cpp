#include "kernels/particles/store/store.hpp"

#include "kernels/particles/store/book_tasks.hpp"
#if TUISKU_CPU_VARIANT
#include "kernels/particles/store/cpu_bins.hpp"
#else
#include "kernels/particles/store/team_bins.hpp"
#endif

namespace tuisku {
namespace {

/// Puts the new pages on the free stack, lowest on top, so that a new bin's pages follow one another.
void add_slab(PooledStore& store, int size) {
  store.slabs.push_back(allocate<Page>("tuisku::store::pool", std::max(size, 1)));
  store.origin = reinterpret_cast<char*>(store.slabs.front().data());
  const PageOffset slab = std::intptr_t(store.slabs.back().data()) - std::intptr_t(store.origin);
  store.pool_pages += size;
  const int free = element(store.free_count, 0);
  reserve(store.free_pages, store.pool_pages, free);
  PageOffset* const top = store.free_pages.data() + free;
  launch(
      "tuisku::store::new_pages", Range(0, size),
      KOKKOS_LAMBDA(std::int64_t n) { top[n] = slab + (size - 1 - n) * PageOffset{sizeof(Page)}; });
  copy_to_device(store.free_count, {free + size});
}

}  // namespace

PooledStore make_store(const Tiling& tiling, int species, int pages) {
  PooledStore store;
  store.tiling = tiling;
  store.species = species;
  const std::size_t bins = store.bins(), on_gpu = device_is_host ? 0 : bins;
  store.count = zeros<int>("tuisku::store::count", bins);
  store.first_page = zeros<int>("tuisku::store::first_page", bins + 1);
  store.next_first_page = zeros<int>("tuisku::store::first_page", bins + 1);
  store.ends = zeros<int>("tuisku::store::ends", bins + 1);
  store.held_pages = zeros<int>("tuisku::store::held_pages", on_gpu);
  store.arrivals = zeros<int>("tuisku::store::arrivals", on_gpu);
  store.pages = allocate<PageOffset>("tuisku::store::pages", pages);
  store.next_pages = allocate<PageOffset>("tuisku::store::pages", pages);
  store.free_pages = allocate<PageOffset>("tuisku::store::free_pages", pages);
  store.free_count = zeros<int>("tuisku::store::free_count", 1);
  add_slab(store, pages);
  return store;
}

Arrivals make_room(PooledStore& store, MoverBuffer& movers) {
  const int needed = pages_needed(store, movers) + store.unemptied_pages;
  if (needed > store.pool_pages) add_slab(store, needed + needed / 32 - store.pool_pages);
  reserve(store.next_pages, store.pool_pages);
  rebuild_tables(store, movers);
  std::swap(store.first_page, store.next_first_page);
  std::swap(store.pages, store.next_pages);
  return {pointer(movers.particles), pointer(movers.order),
          pointer(device_is_host ? movers.first : store.ends) + int(device_is_host), pointer(store.arrivals)};
}

void admit(PooledStore& pooled, MoverBuffer& movers) {
  const Arrivals arrivals = make_room(pooled, movers);
  const Store store = pooled;
  launch(
      "tuisku::store::admit", Teams<device_team_size>(store.bins(), team_size()), KOKKOS_LAMBDA(const Team& team) {
        const int bin = team.league_rank(), count = store.take_in(arrivals, bin, team.team_rank(), team.team_size());
        team.team_barrier();
        if (team.team_rank() != 0) return;
        store.count(bin) = count;
        arrivals.forget(bin);
      });
}

void count_particles(const Store& store, Outlet<double> outlet) {
  if (store.species == 0) return;
  submit_sum("tuisku::store::count_particles",
             BinCounts{{store.tiling.tiles(), outlet, store.species}, store.count.data()}, store.bins());
}

}  // namespace tuisku
