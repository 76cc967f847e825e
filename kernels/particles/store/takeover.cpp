#include "kernels/particles/store/takeover.hpp"

namespace tuisku {
namespace {

/// The tile that starts where a box does and holds all of it, or a negative number.
int tile_in_place_of(const Box& box, const Tiling& tiling) {
  if (!tiling.cells.contains(box.low)) return -1;
  const int tile = tiling.tile_of(box.low);
  return tiling.box(tile).low == box.low && tiling.box(tile).contains(box.high - Int3{1, 1, 1}) ? tile : -1;
}

}  // namespace

Takeover::Takeover(const PooledStore& earlier, PooledStore& store) : store_(store) {
  const std::vector<int> counts = to_host(earlier.count), firsts = to_host(earlier.first_page),
                         held = to_host(earlier.held_pages);
  const std::vector<PageOffset> table = to_host(earlier.pages);
  const auto pages_of = [&](int bin) { return device_is_host ? firsts[bin + 1] - firsts[bin] : held[bin]; };

  std::vector<int> kept_from(store.bins(), -1);
  for (int bin = 0; bin < earlier.bins(); ++bin) {
    const int tile = tile_in_place_of(earlier.tiling.box(bin / store.species), store.tiling),
              kind = bin % store.species;
    if (tile >= 0) kept_from[store.bin(tile, kind)] = bin;
    for (int n = 0; tile < 0 && n < pages_of(bin); ++n)
      left_.push_back({table[firsts[bin] + n], std::clamp(counts[bin] - n * Page::size, 0, int{Page::size}), kind});
  }

  std::vector<int> new_counts(store.bins()), new_held(store.bins()), new_firsts{0};
  std::vector<PageOffset> new_table;
  for (int bin = 0; bin < store.bins(); ++bin) {
    if (const int from = kept_from[bin]; from >= 0) {
      store.particles += new_counts[bin] = counts[from];
      new_held[bin] = pages_of(from);
      new_table.insert(new_table.end(), table.begin() + firsts[from], table.begin() + firsts[from] + new_held[bin]);
    }
    new_firsts.push_back(int(new_table.size()));
  }
  new_table.resize(earlier.pool_pages);
  copy_to_device(store.count, new_counts);
  copy_to_device(store.first_page, new_firsts);
  if (!device_is_host) copy_to_device(store.held_pages, new_held);
  store.pages = to_device("tuisku::store::pages", new_table);
  store.slabs = earlier.slabs;
  store.origin = earlier.origin;
  store.pool_pages = earlier.pool_pages;
  store.free_pages = earlier.free_pages;
  store.free_count = earlier.free_count;
  store.unemptied_pages = pages_left();
}

void Takeover::empty_pages(int count, const Router& router, MoverBuffer& movers) {
  count = std::min(count, pages_left());
  if (count == 0) return;
  const Array<FilledPage> pages = to_device<FilledPage>("tuisku::takeover::pages", {left_.end() - count, left_.end()});
  left_.resize(left_.size() - count);
  const int free = element(store_.free_count, 0);
  const Pointer<PageOffset> top = pointer(store_.free_pages) + free;
  const NewSlots slots = fill_slots(movers, std::int64_t{count} * Page::size);
  const char* const origin = store_.origin;
  launch(
      "tuisku::takeover::empty_pages", Range(0, std::int64_t{count} * Page::size), KOKKOS_LAMBDA(std::int64_t slot) {
        const int n = int(slot / Page::size), i = int(slot % Page::size);
        const FilledPage page = pages(n);
        if (i == 0) top[count - 1 - n] = page.offset;
        slots.routes[slot] = Route::empty();
        if (i >= page.particles) return;
        const Particle particle = reinterpret_cast<const Page*>(origin + page.offset)->get(i);
        slots.particles[slot] = particle;
        slots.routes[slot] = router.to_bin(particle.x, page.species);
      });
  copy_to_device(store_.free_count, {free + count});
  store_.unemptied_pages = pages_left();
}

}  // namespace tuisku
