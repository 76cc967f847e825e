// The particle store.
//
// A bin holds one species' particles in one tile, in no order. Bins are lists of fixed pages from one pool, so a bin
// grows and shrinks without moving its neighbours, and memory follows the particles wherever they crowd. A step
// rewrites the particles that stay in their tile in place; only those that leave are copied, through the mailbox.
#pragma once

#include "kernels/particles/mailbox.hpp"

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

struct Store {
  Tiling tiling;
  int species = 0;
  Array<Page> pool;
  Array<int> count;              ///< particles in each bin
  Array<int> first_page, pages;  ///< bin b has pages[first_page[b]], … up to first_page[b + 1]
  Array<int> free_pages;
  int free_count = 0;
  Array<int> next_first_page, next_pages, page_change;  ///< room to rebuild the page table

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bins() const { return tiling.tiles() * species; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bin(int tile, int kind) const { return tile * species + kind; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Page& page(int bin, int n) const {
    return pool(pages(first_page(bin) + n));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Particle get(int bin, unsigned n) const {
    return page(bin, int(n / Page::size)).get(int(n % Page::size));
  }
  KOKKOS_FORCEINLINE_FUNCTION void set(int bin, unsigned n, const Particle& particle) const {
    page(bin, int(n / Page::size)).set(int(n % Page::size), particle);
  }

  /// Thread `me` of `threads` copies its share of a bin's letters, after `make_room`. Returns the bin's new count,
  /// which one thread must store once all have returned.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int take_in(const Mailbox& mail, int bin, int me, int threads) const {
    const int held = count(bin), first = mail.first(bin), end = mail.first(bin + 1), last = mail.first(bins()) - 1;
    for (int n = first + me; n < end; n += threads) {
      const Particle* soon = &mail.particles(mail.order(std::min(n + 48, last)));
      prefetch(soon);
      prefetch(&soon->v[2]);
      set(bin, held + n - first, mail.particles(mail.order(n)));
    }
    return held + end - first;
  }
};

/// Pages enough for `particles` spread over `bins`, with room for them to gather.
constexpr std::int64_t pages_for(std::int64_t particles, std::int64_t bins) {
  return (particles + particles / 8) / Page::size + bins;
}

Store make_store(const Tiling& tiling, int species, std::int64_t expected_particles);

/// Sorts the letters, which must all be addressed to this rank, and gives each bin pages for its own. The pool
/// grows if need be.
void make_room(Store& store, Mailbox& mail, Shape shape);

/// Makes room, appends the letters to their bins, and empties the mailbox. 96 bytes a letter.
void admit(Store& store, Mailbox& mail, Shape shape);

std::int64_t count_particles(const Store& store, int species);

}  // namespace tuisku
