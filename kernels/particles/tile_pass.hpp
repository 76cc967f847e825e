// One tile's share of the pass over the particles, in the shape for a CPU and in that for a GPU.
#pragma once

#include "kernels/particles/stage.hpp"

namespace tuisku {

/// Where a worker writes its leavers.
struct Outbox {
  Particle* particles;
  int* keys;
  int used;
};

template <class Motion, class Sum>
struct TilePass {
  static constexpr Sums kind = Sum::sums;

  Stage stage;
  Store store;
  const double* potential;
  double strength;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION CellGradient gradient(const Int3& cell, Vec scale) const {
    const Layout& layout = stage.block.layout;
    const double* low = potential + layout(cell);
    Corners corners{};
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) corners[n] = low[layout.offset(corner_offset(n))];
    return CellGradient::of(corners, scale);
  }

  /// Follows a particle that may leave its tile, from its old position with its new velocity, and returns its key.
  KOKKOS_INLINE_FUNCTION int send_off(Particle& particle, Vec distance, int species, double clearance) const {
    const Particle start = particle;
    const Journey journey = travel(particle, to_real(distance), stage.scene, clearance);
    if constexpr (Motion::stopped_by_surfaces) {
      if (journey.target >= 0 || journey.reflected) particle = start;
    } else if (journey.target >= 0) {
      book_count(stage, stage.ledger.absorbed(species, journey.target));
      if constexpr (kind.implicit) book_charge(stage, start, species, -1);
      return Router::discarded;
    }
    return stage.router.key(particle.x, species, false);
  }

  /// Where a surface cuts the tile, no particle is known to stay until its path has been followed.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION TileFrame safe_part(TileFrame frame, int tile) const {
    if (stage.clearance(tile) <= 0) frame.extent = Vec{};
    return frame;
  }

  /// The cpu shape. A page is kicked, then deposited, then cleared of its leavers, in three short loops without a
  /// branch on any particle's fate. Pages go from last to first, so a hole is filled by a particle already done.
  void run(int tile, Outbox& out) const {
    const Tiling& tiling = stage.router.tiling;
    const TileFrame frame(tiling, tile), safe = safe_part(frame, tile);
    const double clearance = stage.clearance(tile);
    std::fill_n(stage.sums_of(kind, tile, 0), stage.sets(kind) * stage.set_size(kind), Vec{});
    double pushed = 0, kinetic = 0;
    for (int species = 0; species < store.species; ++species) {
      const int bin = store.bin(tile, species), total = store.count(bin);
      store.deposited(bin) = 0;
      if (total == 0) continue;
      const Motion motion(stage.species(species), stage.block.mesh.inverse_h(), strength);
      const Sum deposit(stage.species(species));
      Vec* const sums = stage.sums_of(kind, tile, species);
      CellGradient field[Tiling::most_cells];
      for (int n = 0; n < tiling.cells_per_tile(); ++n)
        if (const Int3 cell = tiling.cell(frame.box, n); frame.box.contains(cell))
          field[n] = gradient(cell, motion.gradient_scale);

      Vec work{}, speed_squared{};
      int remaining = total;
      for (int n = (total - 1) / Store::page_size; n >= 0; --n) {
        Particle* const page = store.page(bin, n);
        const Particle* const upcoming = n > 0 ? store.page(bin, n - 1) : page;
        const int size = std::min(total - n * Store::page_size, int{Store::page_size});
        Vec distance[Store::page_size];
        for (int i = 0; i < size; ++i) {
          __builtin_prefetch(upcoming + i, 1);
          const Place place = frame(to_vec(page[i].x));
          const Move move = motion(to_vec(page[i].v), field[place.cell](place.p));
          page[i].v = to_real(move.v);
          distance[i] = move.distance;
          work += move.work;
        }
        Place places[Store::page_size];
        unsigned char stayers[Store::page_size + 1], leavers[Store::page_size + 1];
        int staying = 0;
        for (int i = 0; i < size; ++i) {
          places[i] = safe(to_vec(page[i].x) + distance[i]);
          stayers[staying] = leavers[i - staying] = static_cast<unsigned char>(i);
          staying += int(places[i].cell >= 0);
        }
        for (int k = 0; k < staying; ++k) {
          const int i = stayers[k];
          const Vec v = to_vec(page[i].v);
          page[i].x = to_real(to_vec(page[i].x) + distance[i]);
          deposit(places[i].p, v, AddTo<Shape::cpu>{sums + places[i].cell * Sum::slots});
          speed_squared += v * v;
        }
        for (int k = size - staying - 1; k >= 0; --k) {
          const int i = leavers[k];
          Particle& letter = out.particles[out.used] = page[i];
          out.keys[out.used++] = send_off(letter, distance[i], species, clearance);
          page[i] = store.at(bin, --remaining);
        }
      }
      store.count(bin) = store.deposited(bin) = remaining;
      pushed += stage.species(species).mass / 2 * sum(work);
      kinetic += stage.species(species).mass / 2 * sum(speed_squared);
    }
    stage.sums.pushed(tile) = pushed;
    stage.sums.kinetic(tile) = kinetic;
  }

  static constexpr int scratch_size =
      scratch_bytes<CellGradient>(Tiling::most_cells) + scratch_bytes<Vec>(Tiling::most_cells * Sum::slots);

  /// The team shape. The tile's field and sums are in scratch memory; a scan closes the gaps that leavers leave.
  KOKKOS_INLINE_FUNCTION void run(const Team& team, int tile, CellGradient* field, Vec* sums, Outbox& out) const {
    const Tiling& tiling = stage.router.tiling;
    const TileFrame frame(tiling, tile), safe = safe_part(frame, tile);
    const int me = team.team_rank(), threads = team.team_size();
    double pushed = 0, kinetic = 0;
    for (int species = 0; species < store.species; ++species) {
      const int bin = store.bin(tile, species), total = store.count(bin);
      const Motion motion(stage.species(species), stage.block.mesh.inverse_h(), strength);
      const Sum deposit(stage.species(species));
      for (int n = me; n < tiling.cells_per_tile(); n += threads)
        if (const Int3 cell = tiling.cell(frame.box, n); frame.box.contains(cell))
          field[n] = gradient(cell, motion.gradient_scale);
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
          particle = store.at(bin, first + me);
          const Place before = frame(to_vec(particle.x));
          const Move move = motion(to_vec(particle.v), field[before.cell](before.p));
          const Vec x = to_vec(particle.x) + move.distance;
          const Place after = safe(x);
          particle.v = to_real(move.v);
          pushed += stage.species(species).mass / 2 * sum(move.work);
          stays = after.cell >= 0;
          if (stays) {
            particle.x = to_real(x);
            deposit(after.p, move.v, AddTo<Shape::team>{sums + after.cell * Sum::slots});
            kinetic += stage.species(species).mass / 2 * sum(move.v * move.v);
          } else {
            key = send_off(particle, move.distance, species, stage.clearance(tile));
          }
        }
        const int ahead = team.team_scan(int(stays));
        int staying = ahead + int(stays);
        team.team_broadcast(staying, threads - 1);
        if (stays) {
          store.at(bin, kept + ahead) = particle;
        } else if (present) {
          out.particles[out.used + me - ahead] = particle;
          out.keys[out.used + me - ahead] = key;
        }
        kept += staying;
        out.used += std::min(threads, total - first) - staying;
      }
      team.team_barrier();
      if (me == 0) store.count(bin) = store.deposited(bin) = kept;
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
};

}  // namespace tuisku
