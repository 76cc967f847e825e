// The particle store.
//
// A bin holds one species' particles in one tile, in no order. Bins are lists of fixed pages from one pool, so a bin
// grows and shrinks without moving its neighbours, and memory follows the particles wherever they crowd. A step
// rewrites the particles that stay in their tile in place; only those that leave are copied, through the mailbox.
#pragma once

#include "kernels/particles/mailbox.hpp"

namespace tuisku {

struct Store {
  static constexpr int page_size = 64;

  Tiling tiling;
  int species = 0;
  Array<Particle> pool;
  Array<int> count;              ///< particles in each bin
  Array<int> deposited;          ///< how many of them, from the front, are already in the cell sums
  Array<int> first_page, pages;  ///< bin b has pages[first_page[b]], … up to first_page[b + 1]
  Array<int> free_pages;
  int free_count = 0;
  Array<int> next_first_page, next_pages, page_change;  ///< room to rebuild the page table

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bins() const { return tiling.tiles() * species; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bin(int tile, int kind) const { return tile * species + kind; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Particle* page(int bin, int n) const {
    return pool.data() + std::int64_t{pages(first_page(bin) + n)} * page_size;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Particle& at(int bin, int n) const {
    return page(bin, int(unsigned(n) / page_size))[unsigned(n) % page_size];
  }
};

/// Pages enough for `particles` spread over `bins`, with room for them to gather.
constexpr std::int64_t pages_for(std::int64_t particles, std::int64_t bins) {
  return (particles + particles / 8) / Store::page_size + bins;
}

Store make_store(const Tiling& tiling, int species, std::int64_t expected_particles);

/// Appends the mailbox's particles to their bins, growing the pool if need be, and empties the mailbox.
/// Every letter must be addressed to this rank. 96 bytes a letter.
void admit(Store& store, Mailbox& mail, Shape shape);

std::int64_t count_particles(const Store& store, int species);

}  // namespace tuisku
