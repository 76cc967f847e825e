// The particle store.
//
// A bin holds one species' particles in one tile, in no order. Bins are lists of fixed pages from one pool, so a bin
// grows and shrinks without moving its neighbours, and memory follows the particles wherever they crowd. A step
// rewrites the particles that stay in their tile in place; only those that leave are copied, through the mover buffer.
#pragma once

#include "kernels/particles/store/movers.hpp"

namespace tuisku {

/// Coordinate by coordinate, so that a vector or a warp reads neighbouring particles at once.
struct alignas(64) Page {
  static constexpr int size = 64;
  double x[3][size], v[3][size];

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Particle get(int i) const {
    return {{x[0][i], x[1][i], x[2][i]}, {v[0][i], v[1][i], v[2][i]}};
  }
  KOKKOS_FORCEINLINE_FUNCTION void set(int i, const Particle& particle) {
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      x[a][i] = particle.x[a];
      v[a][i] = particle.v[a];
    }
  }
};

/// A page's distance in bytes from the store's origin. Of a pointer read from a table, an AMD GPU's compiler would not
/// know which memory it is in.
using PageOffset = std::int64_t;

/// The movers, sorted by bin.
struct Arrivals {
  Pointer<const Particle> particles;
  Pointer<const int> order;
  Pointer<const int> ends;  ///< of each bin's part of the order. On a host those parts follow one another from ends[−1]
  Pointer<int> counts;      ///< on a GPU, where they do not

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int count(int bin) const {
    return device_is_host ? ends[bin] - ends[bin - 1] : counts[bin];
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int first(int bin) const { return ends[bin] - count(bin); }
  KOKKOS_FORCEINLINE_FUNCTION const Particle& operator[](int n) const { return particles[order[n]]; }
  /// Once a bin has taken them in, so that the next sort can count from zero.
  KOKKOS_INLINE_FUNCTION void forget(int bin) const {
    if (!device_is_host) counts[bin] = 0;
  }
};

/// What a kernel needs of the store.
struct Store {
  Tiling tiling;
  int species = 0;
  Array<int> count;       ///< particles in each bin
  Array<int> first_page;  ///< bin b has pages[first_page[b]], … and on a host up to first_page[b + 1]
  Array<PageOffset> pages;
  char* origin = nullptr;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bins() const { return tiling.tiles() * species; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bin(int tile, int kind) const { return tile * species + kind; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Page& at(PageOffset offset) const {
    return *reinterpret_cast<Page*>(origin + offset);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Page& page(int bin, int n) const { return at(pages(first_page(bin) + n)); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Particle get(int bin, unsigned n) const {
    return page(bin, int(n / Page::size)).get(int(n % Page::size));
  }
  KOKKOS_FORCEINLINE_FUNCTION void set(int bin, unsigned n, const Particle& particle) const {
    page(bin, int(n / Page::size)).set(int(n % Page::size), particle);
  }

  /// Thread `me` of `threads` copies its share of a bin's movers, after `make_room`. Returns the bin's new count,
  /// which one thread must store once all have returned.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int take_in(const Arrivals& arrivals, int bin, int me, int threads) const {
    const int held = count(bin), first = arrivals.first(bin), end = first + arrivals.count(bin);
    for (int n = first + me; n < end; n += threads) {
      if constexpr (device_is_host) {
        const Particle& soon = arrivals[std::min(n + 48, arrivals.ends[bins() - 1] - 1)];
        prefetch(&soon);
        prefetch(&soon.v[2]);
      }
      set(bin, held + n - first, arrivals[n]);
    }
    return held + end - first;
  }
};

/// A store with its pool of pages. The pool grows by a slab at a time, so no page is ever copied.
struct PooledStore : Store {
  static constexpr int bytes_per_page = sizeof(Page) + 3 * sizeof(PageOffset);
  static constexpr int bytes_per_bin = (device_is_host ? 4 : 6) * sizeof(int);

  std::vector<Array<Page>> slabs;
  int pool_pages = 0;
  int unemptied_pages = 0;     ///< of those, that a Takeover has yet to free
  std::int64_t particles = 0;  ///< as its owner last counted them; a GPU sizes the pool by that
  Array<PageOffset> free_pages;
  Array<int> free_count;         ///< one number
  Array<PageOffset> next_pages;  ///< room to rebuild the page table, as are the next two
  Array<int> next_first_page, ends;
  Array<int> held_pages, arrivals;  ///< for each bin, on a GPU
};

PooledStore make_store(const Tiling& tiling, int species, int pages);

/// Sorts the movers, which must all be addressed to this rank, and gives each bin pages for its own. The pool
/// grows if need be. The movers' counts must be taken before the next call.
Arrivals make_room(PooledStore& store, MoverBuffer& movers);

/// Makes room, and appends the movers to their bins. 96 bytes a mover.
void admit(PooledStore& pooled, MoverBuffer& movers);

/// Of each species.
void count_particles(const Store& store, Outlet<double> outlet);

}  // namespace tuisku
