#include "kernels/particles/assemble.hpp"

#include "kernels/particles/team_deposit.hpp"

#if TUISKU_CPU_VARIANT
#include "kernels/particles/page_deposit.hpp"
#endif

namespace tuisku {
namespace {

/// Walks over the cache lines of the pages that a tile's movers will be written to.
struct BinEnds {
  static constexpr int lines_per_page = sizeof(Page) / 64;
  int bin, end_bin, listed = 0, lines = 0;

  /// The first tile of a row has none, as another thread may be at work on it.
  KOKKOS_INLINE_FUNCTION BinEnds(const Store& store, int tile, bool wanted)
      : bin(store.bin(tile, 0) - 1), end_bin(wanted && tile % store.tiling.count[0] != 0 ? store.bin(tile + 1, 0) : 0) {
    next_bin(store);
  }
  KOKKOS_INLINE_FUNCTION void next_bin(const Store& store) {
    while (lines == 0 && ++bin < end_bin) {
      listed = store.first_page(bin + 1);
      lines = (listed - store.first_page(bin) - store.count(bin) / Page::size) * lines_per_page;
    }
  }
  KOKKOS_INLINE_FUNCTION const void* next(const Store& store) {
    --lines;
    const char* line = reinterpret_cast<const char*>(&store.at(store.pages(listed - 1 - lines / lines_per_page))) +
                       (lines_per_page - 1 - lines % lines_per_page) * 64;
    next_bin(store);
    return line;
  }
};

template <bool Implicit, bool Magnetized, Variant S>
struct Assembly {
  using Sum = Deposit<Implicit, Magnetized>;
  static constexpr DepositKind kind = Sum::sums;

  ParticleContext context;
  Store store;
  MoverBuffer movers;
  bool afresh;  ///< deposits all, and not only the movers
  Pointer<double> current, charge, response, strength;

  KOKKOS_FORCEINLINE_FUNCTION void add_corners(Pointer<double> nodes, const Corners& values) const {
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) accumulate<S>(nodes[context.block.layout.offset(corner_offset(n))], values[n]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_response(int node, const Vec* sums, const Real3& inverse_h,
                                                const Rotation& alpha) const {
    const Layout& layout = context.block.layout;
    const std::ptrdiff_t nodes = layout.size();
    const std::array<double, 64> m = cell_response<Magnetized>(sums, inverse_h, alpha);
    TUISKU_UNROLL
    for (int i = 0; i < 8; ++i) {
      const Int3 from = corner_offset(i);
      const Pointer<double> row = response + node + layout.offset(from);
      TUISKU_UNROLL
      for (int j = 0; j < 8; ++j) {
        if (Magnetized ? j == i : j <= i) continue;
        const Int3 to = corner_offset(j);
        accumulate<S>(row[Response::slot_of({to[0] - from[0], to[1] - from[1], to[2] - from[2]}) * nodes],
                      m[8 * i + j]);
      }
    }
    // A magnetic field weakens the response across it; the preconditioner takes the mean over the active axes.
    const Real3 active = context.block.mesh.active();
    const double mobility = Magnetized ? dot(Real3{alpha.rows[0][0], alpha.rows[1][1], alpha.rows[2][2]}, active) /
                                             std::max(1.0, dot(active, active))
                                       : 1;
    strength[node] += mobility * moment<true>(sums, {0, 0, 0});
  }

  KOKKOS_INLINE_FUNCTION void scatter(int tile, int me, int threads) const {
    const Tiling& tiling = context.router.tiling;
    const Box box = tiling.box(tile);
    const Real3 inverse_h = context.block.mesh.inverse_h();
    BinEnds tail(store, tile + 1, S == Variant::cpu);
    for (int set = 0; set < context.sets(kind); ++set) {
      const Rotation alpha(context.species(set).gyration);
      for (int n = me; n < tiling.cells_per_tile(); n += threads) {
        const Int3 cell = tiling.cell(box, n);
        const Vec* sums = context.sums_of(kind, tile, set) + n * Sum::slots;
        if constexpr (S == Variant::cpu) {
          // This loop has the time to ask for what the next tile starts with: its sums, and the ends of its bins.
          for (int slot = 0; slot < Sum::slots; slot += 2)
            prefetch(sums + context.sets(kind) * context.set_size(kind) + slot);
          for (int line = 0; line < 8 && tail.lines > 0; ++line) prefetch(tail.next(store));
        }
        if (!box.contains(cell)) continue;
        const int node = context.block.layout(cell);
        add_corners(current + node, cell_current(sums, inverse_h));
        if constexpr (Implicit)
          add_response(node, sums, inverse_h, alpha);
        else
          add_corners(charge + node, cell_charge(sums));
      }
    }
  }

  /// Thread `me` of `threads` does its share of a tile.
  template <class Barrier, class DepositBin>
  KOKKOS_FORCEINLINE_FUNCTION void run(int tile, int me, int threads, Barrier barrier, DepositBin deposit) const {
    if (afresh) {
      Vec* const sums = context.sums_of(kind, tile, 0);
      for (int n = me; n < context.sets(kind) * context.set_size(kind); n += threads) sums[n] = Vec{};
      if (me == 0) context.sums.kinetic(tile) = 0;
      barrier();
    }
    for (int species = 0; species < store.species; ++species) {
      const int bin = store.bin(tile, species), begin = afresh ? 0 : store.count(bin);
      if (!afresh) {
        const int count = store.take_in(movers, bin, me, threads);
        barrier();
        if (me == 0) store.count(bin) = count;
        barrier();
      }
      const double kinetic = deposit(store, bin, begin, TileFrame(context.router.tiling, tile),
                                     context.species(species), context.sums_of(kind, tile, species));
      if (me == 0) context.sums.kinetic(tile) += kinetic;
    }
    barrier();
    scatter(tile, me, threads);
  }
};

constexpr const char* label = "tuisku::particles::assemble";

#if TUISKU_CPU_VARIANT
/// Rows of tiles go in four colours, so that no two rows in hand share a node.
template <bool Implicit, bool Magnetized>
void launch(const Assembly<Implicit, Magnetized, Variant::cpu>& assembly) {
  const Int3 count = assembly.context.router.tiling.count;
  for (int colour = 0; colour < 4; ++colour) {
    const int y = colour % 2, z = colour / 2, rows_y = (count[1] + 1 - y) / 2, rows_z = (count[2] + 1 - z) / 2;
    Kokkos::parallel_for(label, as_threads_come_free(rows_y * rows_z), [&](int row) {
      const int first = int(ravel({0, y + 2 * (row % rows_y), z + 2 * (row / rows_y)}, count));
      for (int tile = first; tile < first + count[0]; ++tile)
        assembly.run(
            tile, 0, 1, [] {}, deposit_pages<Deposit<Implicit, Magnetized>>);
    });
  }
}
#endif

template <bool Implicit, bool Magnetized>
void launch(const Assembly<Implicit, Magnetized, Variant::team>& assembly) {
  const auto teams = BoundedTeams(assembly.context.router.tiling.tiles(), team_size())
                         .set_scratch_size(0, Kokkos::PerTeam(scratch_bytes<ChunkLists>(1)));
  Kokkos::parallel_for(
      label, teams, KOKKOS_LAMBDA(const Team& team) {
        ChunkLists& chunk = *scratch<ChunkLists>(team, 1);
        assembly.run(
            team.league_rank(), team.team_rank(), team.team_size(), [&] { team.team_barrier(); },
            [&](const auto&... bin) { return deposit_chunks<Deposit<Implicit, Magnetized>>(team, chunk, bin...); });
      });
}

template <bool Implicit, bool Magnetized, Variant S>
void assemble_as(const ParticleContext& context, const Store& store, const MoverBuffer* movers, const Sources& to) {
  launch(Assembly<Implicit, Magnetized, S>{context, store, movers != nullptr ? *movers : MoverBuffer{},
                                           movers == nullptr, pointer(to.current), pointer(to.charge),
                                           pointer(to.response.entries), pointer(to.response.strength)});
}

void assemble(const ParticleContext& context, const Store& store, const MoverBuffer* movers, DepositKind kind,
              Sources& sources) {
  set_zero(sources.current);
  if (kind.implicit) {
    Response& response = sources.response;
    response.symmetric = !kind.magnetized;
    set_zero(slice(response.entries, 0, Response::slots(response.symmetric) * sources.current.size()));
    set_zero(response.strength);
  } else {
    set_zero(sources.charge);
  }
  if (store.species == 0) return;
  dispatch(kind, [&](auto implicit, auto magnetized) {
    constexpr bool i = decltype(implicit)::value, m = decltype(magnetized)::value;
#if TUISKU_CPU_VARIANT
    if (context.variant == Variant::cpu) return assemble_as<i, m, Variant::cpu>(context, store, movers, sources);
#endif
    assemble_as<i, m, Variant::team>(context, store, movers, sources);
  });
}

}  // namespace

void deposit_all(const ParticleContext& context, const Store& store, DepositKind kind, Sources& sources) {
  assemble(context, store, nullptr, kind, sources);
}

void deposit_arrivals(const ParticleContext& context, PooledStore& store, MoverBuffer& movers, DepositKind kind,
                      Sources& sources) {
  make_room(store, movers, context.variant);
  assemble(context, store, &movers, kind, sources);
  empty(movers);
}

}  // namespace tuisku
