#include "kernels/particles/store.hpp"

#include "kernels/particles/scan.hpp"

namespace tuisku {
namespace {

/// Puts the pages from `first` on the free stack, lowest on top, so that a new bin's pages follow one another.
void free_new_pages(Store& store, int first) {
  const int total = int(store.pool.size()), added = total - first;
  reserve(store.free_pages, total, store.free_count);
  const int top = store.free_count;
  const Array<int> stack = store.free_pages;
  Kokkos::parallel_for(
      "tuisku::store::new_pages", Range(0, added),
      KOKKOS_LAMBDA(std::int64_t n) { stack(top + n) = total - 1 - int(n); });
  store.free_count += added;
}

KOKKOS_INLINE_FUNCTION int pages_held(const Store& s, int bin) { return s.first_page(bin + 1) - s.first_page(bin); }
KOKKOS_INLINE_FUNCTION int pages_due(const Store& s, int bin) {
  return s.next_first_page(bin + 1) - s.next_first_page(bin);
}

void release_surplus_pages(Store& store) {
  const Store s = store;
  store.free_count += offsets(
      "tuisku::store::count_released", s.bins(), s.page_change,
      KOKKOS_LAMBDA(int bin) { return std::max(0, pages_held(s, bin) - pages_due(s, bin)); });
  Kokkos::parallel_for(
      "tuisku::store::release", Range(0, s.bins()), KOKKOS_LAMBDA(int bin) {
        int top = s.free_count + s.page_change(bin);
        for (int n = pages_due(s, bin); n < pages_held(s, bin); ++n)
          s.free_pages(top++) = s.pages(s.first_page(bin) + n);
      });
}

/// Gives every bin just the pages that it needs once its letters have arrived.
void resize_bins(Store& store, const Array<int>& first_letter) {
  const Array<int> count = store.count;
  const int needed = offsets(
      "tuisku::store::count_pages", store.bins(), store.next_first_page, KOKKOS_LAMBDA(int bin) {
        return ceil_div(count(bin) + first_letter(bin + 1) - first_letter(bin), int{Page::size});
      });
  if (const int total = int(store.pool.size()); needed > total) {
    reserve(store.pool, needed, store.pool.size());
    free_new_pages(store, total);
  }
  reserve(store.next_pages, store.pool.size());
  release_surplus_pages(store);

  const Store s = store;
  store.free_count -= offsets(
      "tuisku::store::count_taken", s.bins(), s.page_change,
      KOKKOS_LAMBDA(int bin) { return std::max(0, pages_due(s, bin) - pages_held(s, bin)); });
  Kokkos::parallel_for(
      "tuisku::store::take", Range(0, s.bins()), KOKKOS_LAMBDA(int bin) {
        int top = s.free_count - s.page_change(bin);
        for (int n = 0; n < pages_due(s, bin); ++n)
          s.next_pages(s.next_first_page(bin) + n) =
              n < pages_held(s, bin) ? s.pages(s.first_page(bin) + n) : s.free_pages(--top);
      });
  std::swap(store.first_page, store.next_first_page);
  std::swap(store.pages, store.next_pages);
}

}  // namespace

Store make_store(const Tiling& tiling, int species, std::int64_t expected_particles) {
  Store store;
  store.tiling = tiling;
  store.species = species;
  const std::size_t bins = store.bins(), pages = pages_for(expected_particles, store.bins());
  store.pool = allocate<Page>("tuisku::store::pool", pages);
  store.count = zeros<int>("tuisku::store::count", bins);

  store.first_page = zeros<int>("tuisku::store::first_page", bins + 1);
  store.next_first_page = zeros<int>("tuisku::store::first_page", bins + 1);
  store.page_change = zeros<int>("tuisku::store::page_change", bins + 1);
  store.pages = allocate<int>("tuisku::store::pages", pages);
  store.next_pages = allocate<int>("tuisku::store::pages", pages);
  store.free_pages = allocate<int>("tuisku::store::free_pages", pages);
  free_new_pages(store, 0);
  return store;
}

void make_room(Store& store, Mailbox& mail, Shape shape) {
  sort_letters(mail, {0, 0, 1, store.bins()}, shape);
  resize_bins(store, mail.first);
}

void admit(Store& store, Mailbox& mail, Shape shape) {
  make_room(store, mail, shape);
  const Teams teams(store.bins(), shape == Shape::cpu ? 1 : team_size());
  Kokkos::parallel_for(
      "tuisku::store::admit", teams, KOKKOS_LAMBDA(const Team& team) {
        const int count = store.take_in(mail, team.league_rank(), team.team_rank(), team.team_size());
        team.team_barrier();
        if (team.team_rank() == 0) store.count(team.league_rank()) = count;
      });
  mail.size = 0;
}

std::int64_t count_particles(const Store& store, int species) {
  std::int64_t total = 0;
  Kokkos::parallel_reduce(
      "tuisku::store::count_particles", Range(0, store.tiling.tiles()),
      KOKKOS_LAMBDA(int tile, std::int64_t& n) { n += store.count(store.bin(tile, species)); }, total);
  return total;
}

}  // namespace tuisku
