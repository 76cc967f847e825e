// The assembly's variant for a CPU. A thread completes the sums of a few tiles in a row, and then scatters them along
// x with a cell in each lane, so that it adds whole vectors to runs of neighbouring nodes.
#pragma once

#include "kernels/particles/assembly.hpp"
#include "kernels/particles/page_deposit.hpp"

namespace tuisku {

/// Asks for the pages that a tile's movers will be written to, from the first free place on.
inline void prefetch_bin_ends(const Store& store, const MoverBuffer& movers, int tile) {
  for (int bin = store.bin(tile, 0); bin < store.bin(tile + 1, 0); ++bin) {
    const int first = store.count(bin),
              end = first + std::min(movers.first(bin + 1) - movers.first(bin), int{Page::size});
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

/// Scatters `count` cells that follow one another along x from `node`, given each one's sums.
template <bool Whole, class A>
[[gnu::flatten]] void scatter_cells(const A& assembly, const Vec* const* sums, int count, std::ptrdiff_t node,
                                    const Real3& inverse_h, const Rotation& alpha) {
  constexpr int values = 4 * A::Sum::slots;
  Lanes turned[A::Sum::slots][4];
  TUISKU_UNROLL
  for (int block = 0; block < values; block += lanes) {
    const int first = std::min(block, values - lanes);
    Lanes rows[lanes];
    TUISKU_UNROLL
    for (int l = 0; l < lanes; ++l) rows[l] = load(reinterpret_cast<const double*>(sums[l]) + first);
    transpose(rows);
    TUISKU_UNROLL
    for (int l = 0; l < lanes; ++l) turned[(first + l) / 4][(first + l) % 4] = rows[l];
  }
  const std::ptrdiff_t next_row = assembly.context.block.layout.stride[1];
  assembly.scatter(turned, node, inverse_h, alpha, [=](Pointer<double> to, Lanes terms) {
    if constexpr (Whole) {
      double* const place = span(to, lanes);
      prefetch(place + next_row);
      store(place, load(place) + terms);
    } else {
      for (int l = 0; l < count; ++l) to[l] += terms[l];
    }
  });
}

/// For tiles that follow one another along x. Meanwhile it asks for as many sums from `upcoming` on.
template <class A>
void scatter_tiles(const A& assembly, int first_tile, int tiles, const Vec* upcoming) {
  const ParticleContext& context = assembly.context;
  const Tiling& tiling = context.router.tiling;
  const Box box{tiling.box(first_tile).low, tiling.box(first_tile + tiles - 1).high};
  const Int3 extent = box.extent();
  const Real3 inverse_h = context.block.mesh.inverse_h();
  const int bits = tiling.bits[0], tile_stride = context.sets(A::kind) * context.set_size(A::kind);
  const Vec none[A::Sum::slots]{};
  for (int set = 0; set < context.sets(A::kind); ++set) {
    const Rotation alpha(context.species(set).gyration);
    for (int z = 0; z < extent[2]; ++z)
      for (int y = 0; y < extent[1]; ++y) {
        const Vec* row =
            context.sums_of(A::kind, first_tile, set) + ((z << tiling.bits[1] | y) << bits) * A::Sum::slots;
        const std::ptrdiff_t node = context.block.layout(box.low + Int3{0, y, z});
        // The last vector overlaps the one before, and has no sums for the cells that are done.
        for (int done = 0; done < extent[0]; done += lanes) {
          const int first = std::max(0, std::min(done, extent[0] - lanes));
          const Vec* sums[lanes];
          for (int l = 0, x = first; l < lanes; ++l, ++x)
            sums[l] = x < done || x >= extent[0]
                          ? none
                          : row + (x >> bits) * tile_stride + (x & ((1 << bits) - 1)) * A::Sum::slots;
          for (int line = 0; line < lanes * A::Sum::slots / 2; ++line, upcoming += 2) prefetch(upcoming);
          if (extent[0] >= lanes)
            scatter_cells<true>(assembly, sums, lanes, node + first, inverse_h, alpha);
          else
            scatter_cells<false>(assembly, sums, extent[0], node, inverse_h, alpha);
        }
      }
  }
}

/// Rows of tiles go in four colours, so that no two rows in hand share a node.
template <class A>
void assemble_rows(const char* label, const A& assembly) {
  constexpr int least_cells = 48;  // along x, in one go
  const Tiling& tiling = assembly.context.router.tiling;
  const Int3 count = tiling.count;
  const int groups = std::max(1, tiling.cells.extent()[0] / std::max(least_cells, 1 << tiling.bits[0]));
  for (int colour = 0; colour < 4; ++colour) {
    const int y = colour % 2, z = colour / 2, rows_y = (count[1] + 1 - y) / 2, rows_z = (count[2] + 1 - z) / 2;
    const auto start_of = [&](int row) {
      return int(ravel({0, y + 2 * (row % rows_y), z + 2 * (row / rows_y)}, count));
    };
    Kokkos::parallel_for(label, as_threads_come_free(rows_y * rows_z), [&](int row) {
      const int start = start_of(row), next_row = start_of(std::min(row + 1, rows_y * rows_z - 1));
      for (std::int64_t group = 0; group < groups; ++group) {
        const int first = start + int(count[0] * group / groups), end = start + int(count[0] * (group + 1) / groups);
        for (int tile = first; tile < end; ++tile) {
          if (!assembly.afresh && tile + 1 < start + count[0])
            prefetch_bin_ends(assembly.store, assembly.movers, tile + 1);
          assembly.complete_sums(
              tile, 0, 1, [] {}, deposit_pages<typename A::Sum>);
        }
        scatter_tiles(assembly, first, end - first,
                      assembly.context.sums_of(A::kind, group + 1 < groups ? end : next_row, 0));
      }
    });
  }
}

}  // namespace tuisku
