#include "kernels/particles/assemble.hpp"

namespace tuisku {
namespace {

template <bool Implicit, bool Magnetized, Shape S>
struct Assembly {
  using Sum = Deposit<Implicit, Magnetized>;
  static constexpr Sums kind = Sum::sums;

  Stage stage;
  Store store;
  bool afresh;
  double *current, *charge, *response, *strength;

  /// Thread `me` of `threads` deposits its share of a tile's outstanding particles.
  KOKKOS_INLINE_FUNCTION void deposit(int tile, int me, int threads) const {
    const TileFrame frame(stage.router.tiling, tile);
    for (int species = 0; species < store.species; ++species) {
      const int bin = store.bin(tile, species), total = store.count(bin);
      const Sum add(stage.species(species));
      Vec* const sums = stage.sums_of(kind, tile, species);
      Vec speed_squared{};
      for (int n = (afresh ? 0 : store.deposited(bin)) + me; n < total; n += threads) {
        const Particle& particle = store.at(bin, n);
        const Place place = frame(to_vec(particle.x));
        const Vec v = to_vec(particle.v);
        add(place.p, v, AddTo<S>{sums + place.cell * Sum::slots});
        speed_squared += v * v;
      }
      accumulate<S>(stage.sums.kinetic(tile), stage.species(species).mass / 2 * sum(speed_squared));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_corners(double* nodes, const Corners& values) const {
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) accumulate<S>(nodes[stage.block.layout.offset(corner_offset(n))], values[n]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_response(int node, const Vec* sums, const Real3& inverse_h,
                                                const Rotation& alpha) const {
    const Layout& layout = stage.block.layout;
    const std::ptrdiff_t nodes = layout.size();
    const std::array<double, 64> m = cell_response<Magnetized>(sums, inverse_h, alpha);
    TUISKU_UNROLL
    for (int i = 0; i < 8; ++i) {
      const Int3 from = corner_offset(i);
      double* row = response + node + layout.offset(from);
      TUISKU_UNROLL
      for (int j = 0; j < 8; ++j) {
        if (Magnetized ? j == i : j <= i) continue;
        const Int3 to = corner_offset(j);
        accumulate<S>(row[Response::slot_of({to[0] - from[0], to[1] - from[1], to[2] - from[2]}) * nodes],
                      m[8 * i + j]);
      }
    }
    // A magnetic field weakens the response across it; the preconditioner takes the mean over the active axes.
    const Real3 active = stage.block.mesh.active();
    const double mobility = Magnetized ? dot(to_real(alpha.diagonal), active) / std::max(1.0, dot(active, active)) : 1;
    strength[node] += mobility * moment<true>(sums, {0, 0, 0});
  }

  KOKKOS_INLINE_FUNCTION void scatter(int tile, int me, int threads) const {
    const Tiling& tiling = stage.router.tiling;
    const Box box = tiling.box(tile);
    const Real3 inverse_h = stage.block.mesh.inverse_h();
    for (int set = 0; set < stage.sets(kind); ++set) {
      const Rotation alpha(stage.species(set).gyration);
      for (int n = me; n < tiling.cells_per_tile(); n += threads) {
        const Int3 cell = tiling.cell(box, n);
        const Vec* sums = stage.sums_of(kind, tile, set) + n * Sum::slots;
        if (!box.contains(cell)) continue;
        const int node = stage.block.layout(cell);
        add_corners(current + node, cell_current(sums, inverse_h));
        if constexpr (Implicit)
          add_response(node, sums, inverse_h, alpha);
        else
          add_corners(charge + node, cell_charge(sums));
      }
    }
  }

  template <class Barrier>
  KOKKOS_INLINE_FUNCTION void run(int tile, int me, int threads, Barrier barrier) const {
    if (afresh) {
      Vec* const sums = stage.sums_of(kind, tile, 0);
      for (int n = me; n < stage.sets(kind) * stage.set_size(kind); n += threads) sums[n] = Vec{};
      if (me == 0) stage.sums.kinetic(tile) = 0;
      barrier();
    }
    deposit(tile, me, threads);
    barrier();
    scatter(tile, me, threads);
    for (int species = me; species < store.species; species += threads)
      store.deposited(store.bin(tile, species)) = store.count(store.bin(tile, species));
  }
};

constexpr const char* label = "tuisku::particles::assemble";

/// Rows of tiles go in four colours, so that no two rows in hand share a node.
template <bool Implicit, bool Magnetized>
void launch(const Assembly<Implicit, Magnetized, Shape::cpu>& assembly) {
  if constexpr (device_is_host) {
    const Int3 count = assembly.stage.router.tiling.count;
    for (int colour = 0; colour < 4; ++colour) {
      const int y = colour % 2, z = colour / 2, rows_y = (count[1] + 1 - y) / 2, rows_z = (count[2] + 1 - z) / 2;
      Kokkos::parallel_for(label, HostRange(0, rows_y * rows_z), [&](int row) {
        const int first = int(ravel({0, y + 2 * (row % rows_y), z + 2 * (row / rows_y)}, count));
        for (int tile = first; tile < first + count[0]; ++tile) assembly.run(tile, 0, 1, [] {});
      });
    }
  }
}

template <bool Implicit, bool Magnetized>
void launch(const Assembly<Implicit, Magnetized, Shape::team>& assembly) {
  Kokkos::parallel_for(
      label, Teams(assembly.stage.router.tiling.tiles(), team_size()), KOKKOS_LAMBDA(const Team& team) {
        assembly.run(team.league_rank(), team.team_rank(), team.team_size(), [&] { team.team_barrier(); });
      });
}

template <bool Implicit, bool Magnetized, Shape S>
void assemble_as(const Stage& stage, const Store& store, bool afresh, const Sources& to) {
  launch(Assembly<Implicit, Magnetized, S>{stage, store, afresh, to.current.data(), to.charge.data(),
                                           to.response.entries.data(), to.response.strength.data()});
}

}  // namespace

void assemble(const Stage& stage, const Store& store, Sums kind, bool afresh, Sources& sources) {
  Kokkos::deep_copy(sources.current, 0.0);
  if (kind.implicit) {
    Response& response = sources.response;
    response.symmetric = !kind.magnetized;
    Kokkos::deep_copy(slice(response.entries, 0, Response::slots(response.symmetric) * sources.current.size()), 0.0);
    Kokkos::deep_copy(response.strength, 0.0);
  } else {
    Kokkos::deep_copy(sources.charge, 0.0);
  }
  if (store.species == 0) return;
  dispatch(kind, [&](auto implicit, auto magnetized) {
    constexpr bool i = decltype(implicit)::value, m = decltype(magnetized)::value;
    (stage.shape == Shape::cpu ? assemble_as<i, m, Shape::cpu> : assemble_as<i, m, Shape::team>)(stage, store, afresh,
                                                                                                 sources);
  });
}

void book_entries(const Stage& stage, const Mailbox& mail, int first_slot) {
  Kokkos::parallel_for(
      "tuisku::particles::book_entries", Range(first_slot, mail.size), KOKKOS_LAMBDA(std::int64_t n) {
        if (Router::entering(mail.keys(n))) book_charge(stage, mail.particles(n), stage.router.kind(mail.keys(n)), 1);
      });
}

void settle_charge(const Ledger& ledger, const Array<double>& charge) {
  Kokkos::parallel_for(
      "tuisku::particles::settle_charge", Range(0, charge.size()), KOKKOS_LAMBDA(std::int64_t i) {
        charge(i) += ledger.quantum * double(ledger.charge(i));
        ledger.charge(i) = 0;
      });
}

}  // namespace tuisku
