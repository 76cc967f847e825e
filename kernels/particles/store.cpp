#include "kernels/particles/store.hpp"

#include "kernels/particles/scan.hpp"

namespace tuisku {
namespace {

/// Puts the new pages on the free stack, lowest on top, so that a new bin's pages follow one another.
void add_slab(PooledStore& store, int size) {
  store.slabs.push_back(allocate<Page>("tuisku::store::pool", std::max(size, 1)));
  store.origin = reinterpret_cast<char*>(store.slabs.front().data());
  const PageOffset slab = std::intptr_t(store.slabs.back().data()) - std::intptr_t(store.origin);
  store.pool_pages += size;
  reserve(store.free_pages, store.pool_pages, store.free_count);
  PageOffset* const top = store.free_pages.data() + store.free_count;
  Kokkos::parallel_for(
      "tuisku::store::new_pages", Range(0, size),
      KOKKOS_LAMBDA(std::int64_t n) { top[n] = slab + (size - 1 - n) * PageOffset{sizeof(Page)}; });
  store.free_count += size;
}

/// The page table as it is and as it will be, and the stack of free pages.
struct Tables {
  const int *first, *next_first, *change;
  PageOffset *pages, *next_pages, *top;

  explicit Tables(const PooledStore& s)
      : first(s.first_page.data()),
        next_first(s.next_first_page.data()),
        change(s.page_change.data()),
        pages(s.pages.data()),
        next_pages(s.next_pages.data()),
        top(s.free_pages.data() + s.free_count) {}

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int held(int bin) const { return first[bin + 1] - first[bin]; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int due(int bin) const { return next_first[bin + 1] - next_first[bin]; }
};

void release_surplus_pages(PooledStore& store) {
  const Tables t(store);
  store.free_count += offsets(
      "tuisku::store::count_released", store.bins(), store.page_change,
      KOKKOS_LAMBDA(int bin) { return std::max(0, t.held(bin) - t.due(bin)); });
  Kokkos::parallel_for(
      "tuisku::store::release", Range(0, store.bins()), KOKKOS_LAMBDA(int bin) {
        PageOffset* top = t.top + t.change[bin];
        for (int n = t.due(bin); n < t.held(bin); ++n) *top++ = t.pages[t.first[bin] + n];
      });
}

void take_missing_pages(PooledStore& store) {
  const Tables t(store);
  store.free_count -= offsets(
      "tuisku::store::count_taken", store.bins(), store.page_change,
      KOKKOS_LAMBDA(int bin) { return std::max(0, t.due(bin) - t.held(bin)); });
  Kokkos::parallel_for(
      "tuisku::store::take", Range(0, store.bins()), KOKKOS_LAMBDA(int bin) {
        PageOffset* top = t.top - t.change[bin];
        for (int n = 0; n < t.due(bin); ++n)
          t.next_pages[t.next_first[bin] + n] = n < t.held(bin) ? t.pages[t.first[bin] + n] : *--top;
      });
}

/// Gives every bin just the pages that it needs once its movers have arrived.
void resize_bins(PooledStore& store, const Array<int>& first_mover) {
  const Array<int> count = store.count;
  const int needed = offsets(
      "tuisku::store::count_pages", store.bins(), store.next_first_page, KOKKOS_LAMBDA(int bin) {
        return ceil_div(count(bin) + first_mover(bin + 1) - first_mover(bin), int{Page::size});
      });
  if (needed > store.pool_pages) add_slab(store, needed + needed / 32 - store.pool_pages);
  reserve(store.next_pages, store.pool_pages);
  release_surplus_pages(store);
  take_missing_pages(store);
  std::swap(store.first_page, store.next_first_page);
  std::swap(store.pages, store.next_pages);
}

}  // namespace

PooledStore make_store(const Tiling& tiling, int species, int pages) {
  PooledStore store;
  store.tiling = tiling;
  store.species = species;
  const std::size_t bins = store.bins();
  store.count = zeros<int>("tuisku::store::count", bins);
  store.first_page = zeros<int>("tuisku::store::first_page", bins + 1);
  store.next_first_page = zeros<int>("tuisku::store::first_page", bins + 1);
  store.page_change = zeros<int>("tuisku::store::page_change", bins + 1);
  store.pages = allocate<PageOffset>("tuisku::store::pages", pages);
  store.next_pages = allocate<PageOffset>("tuisku::store::pages", pages);
  store.free_pages = allocate<PageOffset>("tuisku::store::free_pages", pages);
  add_slab(store, pages);
  return store;
}

void make_room(PooledStore& store, MoverBuffer& movers, Variant variant) {
  sort_by_bin(movers, store.bins(), variant);
  resize_bins(store, movers.first);
}

void admit(PooledStore& pooled, MoverBuffer& movers, Variant variant) {
  make_room(pooled, movers, variant);
  const Store store = pooled;
  const Teams teams(store.bins(), variant == Variant::cpu ? 1 : team_size());
  Kokkos::parallel_for(
      "tuisku::store::admit", teams, KOKKOS_LAMBDA(const Team& team) {
        const int count = store.take_in(movers, team.league_rank(), team.team_rank(), team.team_size());
        team.team_barrier();
        if (team.team_rank() == 0) store.count(team.league_rank()) = count;
      });
  empty(movers);
}

std::int64_t count_particles(const Store& store, int species) {
  std::int64_t total = 0;
  Kokkos::parallel_reduce(
      "tuisku::store::count_particles", Range(0, store.tiling.tiles()),
      KOKKOS_LAMBDA(int tile, std::int64_t& n) { n += store.count(store.bin(tile, species)); }, total);
  return total;
}

}  // namespace tuisku
