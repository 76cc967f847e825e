// One tile's share of the pass over the particles, in the shape for a GPU. The tile's field and sums are in the
// team's scratch memory. Each thread takes a particle, and a scan closes the gaps that the leavers leave.
#pragma once

#include "kernels/particles/tile_pass.hpp"

namespace tuisku {

template <class Motion, class Sum>
KOKKOS_INLINE_FUNCTION void run_tile(const TilePass<Motion, Sum>& pass, const Team& team, int tile, Corners* field,
                                     Vec* sums, Outbox& out) {
  constexpr Sums kind = Sum::sums;
  const Stage& stage = pass.stage;
  const Store& store = pass.store;
  const TileFrame whole(stage.router.tiling, tile), frame = pass.safe_part(whole, tile);
  const int me = team.team_rank(), threads = team.team_size();
  for (int n = me; n < stage.router.tiling.cells_per_tile(); n += threads) pass.read_field(whole, n, field[n].data());

  double pushed = 0, kinetic = 0;
  for (int species = 0; species < store.species; ++species) {
    const int bin = store.bin(tile, species), total = store.count(bin);
    const double half_mass = stage.species(species).mass / 2;
    const Motion motion(stage.species(species), stage.block.mesh.inverse_h(), pass.strength);
    const Sum deposit(stage.species(species));
    if (species == 0 || kind.per_species())
      for (int n = me; n < stage.set_size(kind); n += threads) sums[n] = Vec{};
    team.team_barrier();

    int kept = 0;
    for (int first = 0; first < total; first += threads) {
      const bool present = first + me < total;
      Particle particle{};
      bool stays = false;
      int key = Router::discarded;
      if (present) {
        particle = store.get(bin, first + me);
        const Place place = frame(particle.x);
        const Move<double> move = motion(particle.v, cell_gradient(field[place.cell].data(), place.p));
        particle.v = move.v;
        pushed += half_mass * move.work;
        stays = frame.holds(particle.x + move.distance) != 0;
        if (stays) {
          particle.x = particle.x + move.distance;
          kinetic += half_mass * deposit_particle(deposit, frame, particle, sums);
        } else {
          key = pass.send_off(particle, move.distance, species, stage.clearance(tile));
        }
      }
      const int ahead = team.team_scan(int(stays));
      int staying = ahead + int(stays);
      team.team_broadcast(staying, threads - 1);
      if (stays) {
        store.set(bin, kept + ahead, particle);
      } else if (present) {
        out.particles[out.used + me - ahead] = particle;
        out.keys[out.used + me - ahead] = key;
      }
      kept += staying;
      out.used += std::min(threads, total - first) - staying;
    }
    team.team_barrier();
    if (me == 0) store.count(bin) = kept;
    if (species == store.species - 1 || kind.per_species())
      for (int n = me; n < stage.set_size(kind); n += threads) stage.sums_of(kind, tile, species)[n] = sums[n];
  }
  team.team_reduce(Kokkos::Sum<double>(pushed));
  team.team_reduce(Kokkos::Sum<double>(kinetic));
  if (me == 0) {
    stage.sums.pushed(tile) = pushed;
    stage.sums.kinetic(tile) = kinetic;
  }
}

}  // namespace tuisku
