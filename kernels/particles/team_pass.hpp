// One tile's share of the pass over the particles, in the shape for a GPU.
//
// Each thread takes a particle of a chunk. Counters give the stayers their places at the front of the bin, and the
// leavers theirs in the outbox. A chunk is read one round early, which hides the wait for it, and lets the round
// after write over it.
#pragma once

#include "kernels/particles/team_deposit.hpp"
#include "kernels/particles/tile_pass.hpp"

namespace tuisku {

struct TileScratch {
  double field[Tiling::most_cells][9];  ///< the spare element spreads the cells over the memory's banks
  ChunkLists chunk;
  int kept, sent;
};

template <class Motion, class Sum>
KOKKOS_FORCEINLINE_FUNCTION void run_tile(const TilePass<Motion, Sum>& pass, const Team& team, int tile,
                                          TileScratch& shared, Outbox& out) {
  const Stage& stage = pass.stage;
  const Store& store = pass.store;
  const TileFrame frame(stage.router.tiling, tile);
  const bool near = pass.is_near(frame, tile);
  const int me = team.team_rank(), threads = team.team_size(), cells = stage.router.tiling.cells_per_tile();
  for (int n = me; n < cells; n += threads) pass.read_field(frame, tile, near, n, shared.field[n]);
  for (int n = me; n < stage.sets(Sum::sums) * stage.set_size(Sum::sums); n += threads)
    stage.sums_of(Sum::sums, tile, 0)[n] = Vec{};
  if (me == 0) shared.sent = out.used;

  double pushed = 0, kinetic = 0;
  for (int species = 0; species < store.species; ++species) {
    const int bin = store.bin(tile, species), total = store.count(bin);
    if (total == 0) continue;
    const double half_mass = stage.species(species).mass / 2, depth = pass.depth_for(species);
    const Motion motion(stage.species(species), stage.block.mesh.inverse_h(), pass.strength);
    Particle upcoming[ChunkLists::most_turns];
    ChunkLists::for_own(team, [&](int turn, int n) {
      if (n < total) upcoming[turn] = store.get(bin, n);
    });
    if (me == 0) shared.kept = 0;
    TeamDeposit<Sum> deposit(team, shared.chunk, stage.species(species), cells);

    for (int first = 0; first < total; first += ChunkLists::size) {
      ChunkLists::for_own(team, [&](int turn, int n) {
        if (first + n >= total) return;
        Particle particle = upcoming[turn];
        if (const int later = first + n + ChunkLists::size; later < total) upcoming[turn] = store.get(bin, later);
        const Place place = frame(particle.x);
        const Move<double> move = motion(particle.v, cell_gradient(shared.field[place.cell], place.p));
        particle.v = move.v;
        pushed += half_mass * move.work;
        const double room = shared.field[place.cell][0] - depth;
        if (frame.holds(particle.x + move.distance) != 0 && is_within(move.distance, stage.block.mesh.h, room)) {
          particle.x = particle.x + move.distance;
          store.set(bin, Kokkos::atomic_fetch_add(&shared.kept, 1), particle);
          deposit.add(n, frame(particle.x), particle.v);
          kinetic += half_mass * dot(particle.v, particle.v);
        } else {
          const int slot = Kokkos::atomic_fetch_add(&shared.sent, 1);
          out.keys[slot] = pass.template send_off<Shape::team>(particle, move.distance, species, room);
          out.particles[slot] = particle;
        }
      });
      deposit.end_chunk();
    }
    if (me == 0) store.count(bin) = shared.kept;
    out.used = shared.sent;
    deposit.flush(stage.sums_of(Sum::sums, tile, species));
  }
  team.team_reduce(Kokkos::Sum<double>(pushed));
  team.team_reduce(Kokkos::Sum<double>(kinetic));
  if (me == 0) {
    stage.sums.pushed(tile) = pushed;
    stage.sums.kinetic(tile) = kinetic;
  }
}

}  // namespace tuisku
