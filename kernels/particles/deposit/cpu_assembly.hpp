// The assembly's variant for a CPU. A thread completes the sums of a few tiles in a row, and then scatters them along
// x with a cell in each lane, so that it adds whole vectors to runs of neighbouring nodes.
#pragma once

#include "kernels/particles/deposit/assembly.hpp"
#include "kernels/particles/deposit/page_deposit.hpp"

namespace tuisku {

/// Asks for the pages that a tile's movers will be written to, from the first free place on.
inline void prefetch_bin_ends(const Store& store, const Arrivals& arrivals, int tile) {
  for (int bin = store.bin(tile, 0); bin < store.bin(tile + 1, 0); ++bin) {
    // A bin that has taken its movers in already has no pages for as many again.
    const int first = store.count(bin), room = (store.first_page(bin + 1) - store.first_page(bin)) * Page::size;
    const int end = std::min(room, first + std::min(arrivals.count(bin), int{Page::size}));
    for (int n = first / 8 * 8; n < end; n += 8) {
      const Page& page = store.page(bin, n / Page::size);
      TUISKU_UNROLL
      for (int a = 0; a < 3; ++a) {
        prefetch(&page.x[a][n % Page::size]);
        prefetch(&page.v[a][n % Page::size]);
      }
    }
  }
}

template <class A>
SumsLayout sums_layout(const A& assembly) {
  return {A::kind, assembly.store.species, assembly.store.tiling.cells_per_tile()};
}

/// Takes a tile's movers in, and completes its sums in their place.
template <class A>
void complete_sums(const A& assembly, int tile, int place) {
  const Store& store = assembly.store;
  const SumsLayout places = sums_layout(assembly);
  double kinetic = assembly.afresh ? 0 : assembly.sums.kinetic(tile);
  if (assembly.afresh) std::fill_n(places.find(assembly.sums, place, 0), places.of_tile(), Vec{});
  const TileFrame frame(store.tiling, tile);
  for (int species = 0; species < store.species; ++species) {
    const int bin = store.bin(tile, species), begin = assembly.afresh ? 0 : store.count(bin);
    if (assembly.admits) store.count(bin) = store.take_in(assembly.arrivals, bin, 0, 1);
    kinetic += deposit_pages<typename A::Sum>(store, bin, begin, frame, assembly.species[species],
                                              places.find(assembly.sums, place, species));
  }
  assembly.sums.kinetic(tile) = kinetic;
}

/// Scatters `count` cells that follow one another along x from `node`, given each one's sums.
template <bool Whole, class A>
[[gnu::flatten]] void scatter_cells(const A& assembly, const Vec* const* sums, int count, std::ptrdiff_t node,
                                    const Rotation& alpha) {
  constexpr int values = 4 * A::Sum::slots;
  Lanes turned[A::Sum::slots][4];
  TUISKU_UNROLL
  for (int block = 0; block < values; block += lanes) {
    const int first = std::min(block, values - lanes);
    Lanes rows[lanes];
    load_columns([=](int l) { return reinterpret_cast<const double*>(sums[l]) + first; }, rows);
    TUISKU_UNROLL
    for (int l = 0; l < lanes; ++l) turned[(first + l) / 4][(first + l) % 4] = rows[l];
  }
  const std::ptrdiff_t next_row = assembly.layout.stride[1];
  assembly.scatter(turned, node, alpha, [=](Pointer<double> to, Lanes terms) {
    if constexpr (Whole) {
      double* const place = span(to, lanes);
      prefetch(place + next_row);
      store(place, load(place) + terms);
    } else {
      for (int l = 0; l < count; ++l) to[l] += terms[l];
    }
  });
}

/// For tiles that follow one another along x, as their sums do from `first_place`. Meanwhile it asks for as many sums
/// from `upcoming` on, unless that is null.
template <class A>
void scatter_tiles(const A& assembly, int first_tile, int tiles, int first_place, const Vec* upcoming) {
  const Tiling& tiling = assembly.store.tiling;
  const Box box{tiling.box(first_tile).low, tiling.box(first_tile + tiles - 1).high};
  const Int3 extent = box.extent();
  const SumsLayout places = sums_layout(assembly);
  const int bits = tiling.bits[0], tile_stride = places.of_tile();
  const Vec none[A::Sum::slots]{};
  for (int set = 0; set < places.sets(); ++set) {
    const Rotation alpha(assembly.species[set].gyration);
    for (int z = 0; z < extent[2]; ++z)
      for (int y = 0; y < extent[1]; ++y) {
        const Vec* row =
            places.find(assembly.sums, first_place, set) + ((z << tiling.bits[1] | y) << bits) * A::Sum::slots;
        const std::ptrdiff_t node = assembly.layout(box.low + Int3{0, y, z});
        // The last vector overlaps the one before, and has no sums for the cells that are done.
        for (int done = 0; done < extent[0]; done += lanes) {
          const int first = std::max(0, std::min(done, extent[0] - lanes));
          const Vec* sums[lanes];
          for (int l = 0, x = first; l < lanes; ++l, ++x)
            sums[l] = x < done || x >= extent[0]
                          ? none
                          : row + (x >> bits) * tile_stride + (x & ((1 << bits) - 1)) * A::Sum::slots;
          for (int line = 0; upcoming != nullptr && line < lanes * A::Sum::slots / 2; ++line, upcoming += 2)
            prefetch(upcoming);
          if (extent[0] >= lanes)
            scatter_cells<true>(assembly, sums, lanes, node + first, alpha);
          else
            scatter_cells<false>(assembly, sums, extent[0], node, alpha);
        }
      }
  }
}

/// A row of tiles along x, in groups that are long enough to fill vectors, and whose sums stay in the cache.
struct TileGroups {
  static constexpr int least_cells = 32;
  int tiles, count;

  explicit TileGroups(const Tiling& tiling)
      : tiles(tiling.count[0]),
        count(std::max(1, tiling.cells.extent()[0] / std::max(least_cells, 1 << tiling.bits[0]))) {}
  [[nodiscard]] int start(std::int64_t group) const { return int(tiles * group / count); }
  [[nodiscard]] int largest() const { return ceil_div(tiles, count); }
};

/// The row of tiles from `start`. The next one is from `next_row`.
template <class A>
void assemble_row(const A& assembly, int start, int next_row, int thread) {
  const TileGroups groups(assembly.store.tiling);
  for (int group = 0; group < groups.count; ++group) {
    const int first = start + groups.start(group), end = start + groups.start(group + 1);
    const int place = assembly.sums.kept ? first : thread * groups.largest();
    const int next = group + 1 < groups.count ? end : next_row;
    for (int tile = first; tile < end; ++tile) {
      if (assembly.admits) prefetch_bin_ends(assembly.store, assembly.arrivals, tile + 1 < end ? tile + 1 : next);
      complete_sums(assembly, tile, place + tile - first);
    }
    scatter_tiles(assembly, first, end - first, place,
                  assembly.sums.kept ? sums_layout(assembly).find(assembly.sums, next, 0) : nullptr);
  }
}

/// Bundles of rows go in four colours, so that no two bundles in hand share a node. Neighbouring rows read the same
/// lines of movers and add to the same nodes, so a bundle is as wide as leaves each thread two of a colour.
template <class A>
void assemble_rows(const char* label, const A& assembly) {
  const Int3 count = assembly.store.tiling.count;
  int width = std::max({count[1], count[2], 1});
  const auto bundles = [&](int axis) { return ceil_div(count[axis], width); };
  while (thread_count() > 1 && width > 1 && bundles(1) * bundles(2) < 8 * thread_count()) width = ceil_div(width, 2);

  const Kokkos::Experimental::UniqueToken<Host> threads;
  for (int colour = 0; colour < 4; ++colour) {
    const Int3 first{0, colour % 2, colour / 2};
    const Int3 of_colour{1, (bundles(1) + 1 - first[1]) / 2, (bundles(2) + 1 - first[2]) / 2};
    if (product(of_colour) == 0) continue;
    launch(label, as_threads_come_free(product(of_colour)), [&](int bundle) {
      Box rows{{}, {1, 1, 1}};
      for (int a = 1; a < 3; ++a) {
        rows.low[a] = (first[a] + 2 * unravel(bundle, of_colour)[a]) * width;
        rows.high[a] = std::min(rows.low[a] + width, count[a]);
      }
      const auto start_of = [&](std::int64_t n) { return int(ravel(rows[std::min(n, rows.size() - 1)], count)); };
      const int thread = threads.acquire();
      for (int n = 0; n < rows.size(); ++n) assemble_row(assembly, start_of(n), start_of(n + 1), thread);
      threads.release(thread);
    });
  }
}

}  // namespace tuisku
