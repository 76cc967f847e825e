#include "kernels/particles/assemble.hpp"

#include "kernels/particles/assembly.hpp"
#include "kernels/particles/team_deposit.hpp"

#if TUISKU_CPU_VARIANT
#include "kernels/particles/cpu_assembly.hpp"
#endif

namespace tuisku {
namespace {

template <class A>
KOKKOS_FORCEINLINE_FUNCTION void assemble_tile(const A& assembly, const Team& team, int tile, ChunkLists& chunk) {
  const ParticleContext& context = assembly.context;
  const Tiling& tiling = context.router.tiling;
  const int place = team.league_rank();
  assembly.complete_sums(
      tile, place, team.team_rank(), team.team_size(), [&] { team.team_barrier(); },
      [&](const auto&... bin) { return deposit_chunks<typename A::Sum>(team, chunk, bin...); });
  const Box box = tiling.box(tile);
  for (int set = 0; set < context.sets(A::kind); ++set) {
    const Rotation alpha(context.species(set).gyration);
    for (int n = team.team_rank(); n < tiling.cells_per_tile(); n += team.team_size()) {
      const Int3 cell = tiling.cell(box, n);
      if (!box.contains(cell)) continue;
      assembly.scatter(context.sums_of(A::kind, place, set) + n * A::Sum::slots, context.block.layout(cell),
                       context.block.mesh.inverse_h(), alpha,
                       [](Pointer<double> to, double term) { add_atomically(to[0], term); });
    }
  }
  team.team_barrier();  // before the next tile's sums replace these
}

/// A team has a tile at a time, and a thread a cell.
template <class A>
void assemble_teams(const char* label, const A& assembly) {
  const int tiles = assembly.context.router.tiling.tiles();
  const int crew = assembly.context.sums.kept ? tiles : std::min(tiles, worker_count(Variant::team));
  const auto teams = BoundedTeams(crew, team_size()).set_scratch_size(0, Kokkos::PerTeam(scratch_bytes<ChunkLists>(1)));
  Kokkos::parallel_for(
      label, teams, KOKKOS_LAMBDA(const Team& team) {
        ChunkLists& chunk = *scratch<ChunkLists>(team, 1);
        for (int tile = team.league_rank(); tile < tiles; tile += crew) assemble_tile(assembly, team, tile, chunk);
      });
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
    constexpr const char* label = "tuisku::particles::assemble";
    const Assembly<decltype(implicit)::value, decltype(magnetized)::value> assembly{
        context,
        store,
        movers != nullptr ? *movers : MoverBuffer{},
        movers != nullptr,
        movers == nullptr || !context.sums.kept,
        pointer(sources.current),
        pointer(sources.charge),
        pointer(sources.response.entries),
        pointer(sources.response.strength)};
#if TUISKU_CPU_VARIANT
    if (context.variant == Variant::cpu) return assemble_rows(label, assembly);
#endif
    assemble_teams(label, assembly);
  });
}

}  // namespace

double tiles_in_hand(const Tiling& tiling) {
  const double tiles = double(tiling.count[0]) * tiling.count[1] * tiling.count[2];
  const double by_teams = std::min<double>(tiles, worker_count(Variant::team));
#if TUISKU_CPU_VARIANT
  return std::max(by_teams, double(thread_count()) * TileGroups(tiling).largest());
#else
  return by_teams;
#endif
}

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
