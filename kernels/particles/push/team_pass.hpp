// The pass over the particles, in the variant for a GPU.
//
// A team has one tile, and a thread one particle of each page in hand. A counter gives the stayers their places at the
// front of the bin. Leavers wait in scratch memory until there is a page of them, and one atomic addition then takes
// their slots in the mover buffer. Pages are read one round early, which hides the wait for them, and lets the round
// after write over them.
#pragma once

#include "kernels/particles/deposit/team_deposit.hpp"
#include "kernels/particles/push/tile_pass.hpp"
#include "kernels/particles/store/queued_movers.hpp"

namespace tuisku {

/// `Pass` is a TilePass. `Sum` is a Deposit, which it makes only if it `Deposits`.
template <class Pass, class Sum, bool Deposits, int Pages>
struct TeamPass {
  /// So many teams share a multiprocessor, which sets the registers that a thread may have.
  static constexpr int resident = Deposits || Pages > 1 || Pass::turns
                                      ? 4
                                      : (Pass::has_gas || Sum::kind.magnetized ? 6 : 7);

  struct Scratch {
    static constexpr int room = (1 + Pages) * Page::size;
    double field[8][tile_threads];  ///< as `read_field` gives it
    double waiting[6][room];
    int routes[room];
    int kept, leaving, first_slot, has_room;
    TeamTotals totals;
    CellChains<Pages> chains;
  };

  Pass pass;
  SharedSlots out;
  FollowList list;
  double* sums;
  int* is_done;  ///< for each tile
  bool resumes;  ///< a pass that left some tiles for want of room

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    Scratch& shared = *scratch<Scratch>(team, 1);
    const int tile = team.league_rank(), me = team.team_rank();
    const TileFrame frame(pass.router.tiling, tile);
    int particles = 0;
    if (me == 0) {
      for (int species = 0; species < pass.store.species; ++species)
        particles += pass.store.count(pass.store.bin(tile, species));
      const bool is_due = !resumes || is_done[tile] == 0;
      shared.has_room = int(is_due && out.promise(particles));
      if (is_due) is_done[tile] = shared.has_room;
      shared.leaving = 0;
    }
    double field[8];
    pass.read_field(frame, tile, pass.is_near(frame, tile), me, field);
    TUISKU_UNROLL
    for (int k = 0; k < 8; ++k) shared.field[k][me] = field[k];
    if constexpr (Deposits) shared.chains.clear(me);
    team.team_barrier();
    if (shared.has_room == 0) return;

    OwnSums<Sum> own;
    double energies[2] = {};  // pushed, and kinetic
    int sent = 0;
    for (int species = 0; species < pass.store.species; ++species)
      sent += move_bin(team, shared, frame, tile, species, own, energies);
    const int leaving = shared.leaving;
    team.team_barrier();
    if (leaving > 0) sent += send(team, shared, leaving);

    if constexpr (Deposits) own.for_each_stored(sums, tile, me, [](double value, double& stored) { stored = value; });
    shared.totals.add_up(team, energies);
    if (me != 0) return;
    out.give_back(particles - sent);
    pass.pushed[tile] = energies[0];
    pass.kinetic[tile] = energies[1];
  }

  /// Returns how many leavers it has sent.
  KOKKOS_FORCEINLINE_FUNCTION int move_bin(const Team& team, Scratch& shared, const TileFrame& frame, int tile,
                                           int species, OwnSums<Sum>& own, double (&energies)[2]) const {
    const Store& store = pass.store;
    const int me = team.team_rank(), bin = store.bin(tile, species), total = store.count(bin);
    if (total == 0) return 0;
    const Pointer<const PageOffset> pages = pointer(store.pages) + store.first_page(bin);
    const double half_mass = pass.species[species].mass / 2, depth = pass.depth_for(species);
    const auto motion = pass.motion_of(species);
    const Sum deposit(pass.species[species]);
    const auto null_collisions = pass.gas.null_collisions(pass.router.mesh, species);
    double gained = 0;
    int sent = 0;

    Particle upcoming[Pages];
    TUISKU_UNROLL
    for (int k = 0; k < Pages; ++k)
      if (k * Page::size + me < total) upcoming[k] = store.at(pages[k]).get(me);
    if (me == 0) shared.kept = 0;
    team.team_barrier();
    for (int first = 0; first * Page::size < total; first += Pages) {
      TUISKU_UNROLL
      for (int k = 0; k < Pages; ++k) {
        if ((first + k) * Page::size + me >= total) continue;
        Particle particle = upcoming[k];
        if (const int later = first + k + Pages; later * Page::size + me < total)
          upcoming[k] = store.at(pages[later]).get(me);

        const Place place = frame(particle.x);
        double field[8];
        TUISKU_UNROLL
        for (int c = 0; c < 8; ++c) field[c] = shared.field[c][place.cell];
        Move<double> move;
        if constexpr (Pass::turns)
          move = motion(particle.v, cell_gradient(field, place.p), pass.motion.field.at(particle.x));
        else
          move = motion(particle.v, cell_gradient(field, place.p));
        bool is_picked = false;
        if constexpr (Pass::has_gas) {
          gained += dot(move.v - particle.v, move.v + particle.v);
          is_picked = null_collisions.picks(double(null_collisions.hash(particle.x) >> 1), dot(move.v, move.v));
        }
        particle.v = move.v;
        energies[0] += half_mass * move.work;

        const bool is_clear = !is_picked && pass.is_clear(move.distance, field[0] - depth);
        if (is_clear && frame.holds(particle.x + move.distance) != 0) {
          particle.x = particle.x + move.distance;
          const auto n = unsigned(add_atomically(shared.kept, 1));
          store.at(pages[n / Page::size]).set(int(n % Page::size), particle);
          if constexpr (Deposits) {
            shared.chains.add(k * Page::size + me, pass.router.tiling.cells_per_tile(), frame(particle.x),
                              deposit.current(particle.v));
            energies[1] += half_mass * dot(particle.v, particle.v);
          }
        } else {
          Route route = is_picked ? pass.router.to_collide(species) : Router::to_follow(species);
          if (is_clear) pass.move_freely(particle, move.distance, species, route);
          hold(shared, particle, route);
        }
      }
      team.team_barrier();
      const int leaving = shared.leaving;
      if (me == 0 && (first + Pages) * Page::size >= total) store.count(bin) = shared.kept;
      if constexpr (Deposits) shared.chains.drain(me, deposit, own);
      team.team_barrier();
      if (leaving >= Page::size) sent += send(team, shared, leaving);
    }
    if constexpr (Pass::has_gas) {
      gained = warp_total(gained);
      if (me % warp_lanes == 0) pass.gas.tally.add_absorbed(species, gained);
    }
    return sent;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void hold(Scratch& shared, const Particle& particle, Route route) {
    const int n = add_atomically(shared.leaving, 1);
    shared.routes[n] = route.code;
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      shared.waiting[a][n] = particle.x[a];
      shared.waiting[3 + a][n] = particle.v[a];
    }
  }

  /// Writes all that wait to the mover buffer, as one run of memory, and lists those whose paths must be followed.
  KOKKOS_FORCEINLINE_FUNCTION int send(const Team& team, Scratch& shared, int count) const {
    if (team.team_rank() == 0) {
      shared.first_slot = out.take(count);
      shared.leaving = 0;
    }
    team.team_barrier();
    const int first = shared.first_slot;
    auto* const to = reinterpret_cast<double*>(span(out.particles + first, count));
    for (int n = team.team_rank(); n < 6 * count; n += tile_threads) to[n] = shared.waiting[n % 6][n / 6];
    for (int n = team.team_rank(); n < count; n += tile_threads) {
      const Route route{shared.routes[n]};
      out.routes[first + n] = route;
      if (route.is_to_follow()) list.add(first + n);
    }
    team.team_barrier();
    return count;
  }
};

}  // namespace tuisku
