// How a GPU sorts the movers by bin and gives the bins their pages. Nothing need be in order there, so atomic additions
// share out the places, and the host need not wait for any total.
#pragma once

#include "kernels/particles/store/store.hpp"

namespace tuisku {

/// The page table as it is and as it will be, and the stack of free pages.
struct PageTables {
  const int *count, *first;
  int *next_first, *held, *arrivals, *ends, *free_count;
  const PageOffset* pages;
  PageOffset *next_pages, *free_pages;
  std::int64_t* counts;  ///< of the mover buffer

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int due(int bin) const {
    return ceil_div(count[bin] + arrivals[bin], int{Page::size});
  }

  /// Takes the bin's places in the new table and among the sorted movers, and gives up the pages that it does not need.
  KOKKOS_INLINE_FUNCTION void allot(int bin) const {
    const int wanted = due(bin), surplus = held[bin] - wanted;
    ends[bin] = int(add_atomically(counts[Count::sorted], std::int64_t{arrivals[bin]}));
    next_first[bin] = int(add_atomically(counts[Count::pages], std::int64_t{wanted}));
    const int top = surplus > 0 ? add_atomically(*free_count, surplus) : 0;
    for (int n = 0; n < held[bin]; ++n)
      (n < wanted ? next_pages[next_first[bin] + n] : free_pages[top + n - wanted]) = pages[first[bin] + n];
  }

  /// Once all bins have done that.
  KOKKOS_INLINE_FUNCTION void take_pages(int bin) const {
    const int wanted = due(bin), missing = wanted - held[bin];
    const int top = missing > 0 ? add_atomically(*free_count, -missing) : 0;
    for (int n = 0; n < missing; ++n) next_pages[next_first[bin] + held[bin] + n] = free_pages[top - 1 - n];
    held[bin] = wanted;
  }
};

/// The most pages that the bins can need, whatever the movers turn out to be.
inline int pages_needed(const PooledStore& store, const MoverBuffer& movers) {
  const std::int64_t particles =
      store.particles - movers.leavers + movers.size + (movers.is_counted ? 0 : movers.most_born);
  return int(particles / Page::size + store.bins());
}

inline void rebuild_tables(PooledStore& store, MoverBuffer& movers) {
  const PageTables tables{store.count.data(),      store.first_page.data(), store.next_first_page.data(),
                          store.held_pages.data(), store.arrivals.data(),   store.ends.data(),
                          store.free_count.data(), store.pages.data(),      store.next_pages.data(),
                          store.free_pages.data(), movers.counts.data()};
  const int bins = store.bins();
  const MoverCount size = movers.count();
  const Pointer<const Route> routes = pointer(movers.routes);
  const Pointer<int> order = pointer(movers.order);
  const int threads = std::min(std::max(movers.most(), bins), device_threads());
  for_each_piece(
      "tuisku::movers::count", threads, KOKKOS_LAMBDA(int thread) {
        for (std::int64_t slot = thread, end = size(); slot < end; slot += threads)
          if (const int bin = routes[slot].code; bin >= 0 && bin < bins) add_atomically(tables.arrivals[bin], 1);
      });
  for_each_piece(
      "tuisku::store::allot", bins, KOKKOS_LAMBDA(int bin) { tables.allot(bin); });
  for_each_piece(
      "tuisku::movers::place", threads, KOKKOS_LAMBDA(int thread) {
        for (std::int64_t bin = thread; bin < bins; bin += threads) tables.take_pages(int(bin));
        for (std::int64_t slot = thread, end = size(); slot < end; slot += threads)
          if (const int bin = routes[slot].code; bin >= 0 && bin < bins)
            order[add_atomically(tables.ends[bin], 1)] = int(slot);
      });
}

}  // namespace tuisku
