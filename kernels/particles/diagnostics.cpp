#include "kernels/particles/diagnostics.hpp"

namespace tuisku {
namespace {

template <Variant S>
void count_in_tiles(const ParticleContext& context, const Store& store, int species, double* numbers) {
  const Layout layout = context.block.layout;
  const auto teams = BoundedTeams(store.tiling.tiles(), S == Variant::cpu ? 1 : team_size())
                         .set_scratch_size(0, Kokkos::PerTeam(scratch_bytes<Corners>(Tiling::most_cells)));
  Kokkos::parallel_for(
      "tuisku::diagnostics::count_at_nodes", teams, KOKKOS_LAMBDA(const Team& team) {
        const int me = team.team_rank(), threads = team.team_size(), bin = store.bin(team.league_rank(), species);
        const TileFrame frame(store.tiling, team.league_rank());
        Corners* const moments = scratch<Corners>(team, Tiling::most_cells);
        for (int n = me; n < Tiling::most_cells; n += threads) moments[n] = {};
        team.team_barrier();
        // Neighbouring threads read neighbouring particles.
        const int total = store.count(bin), pages = ceil_div(total, int{Page::size});
        const int across = std::min(threads, int{Page::size});
        for (int n = me / across; n < pages; n += threads / across) {
          const Page &page = store.page(bin, n), &upcoming = store.page(bin, std::min(n + 1, pages - 1));
          for (int i = me % across, size = std::min(total - n * Page::size, int{Page::size}); i < size; i += across) {
            prefetch(&upcoming.x[0][0] + 3 * i);
            const Place place = frame(page.get(i).x);
            const Corners terms = monomials(place.p);
            TUISKU_UNROLL
            for (int m = 0; m < 8; ++m) accumulate<S>(moments[place.cell][m], terms[m]);
          }
        }
        team.team_barrier();
        for (int n = me; n < Tiling::most_cells; n += threads) {
          Corners shares = moments[n];
          if (shares[0] == 0) continue;
          to_corners(shares.data());
          double* const low = numbers + layout(store.tiling.cell(frame.box, n));
          // Multiples of 2⁻²⁸ add exactly, in any order, up to 2²⁵ particles at a node.
          TUISKU_UNROLL
          for (int m = 0; m < 8; ++m)
            add_atomically(low[layout.offset(corner_offset(m))], std::rint(shares[m] * 0x1p28) * 0x1p-28);
        }
      });
}

/// A host's thread takes a tile, and a GPU's one place in each of a tile's pages.
constexpr int threads_per_tile = device_is_host ? 1 : Page::size;

struct VelocitySummation {
  using value_type = double[];  // NOLINT(readability-identifier-naming): Kokkos' name

  unsigned value_count;
  Store store;
  int species;
  Real3 centre;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t thread, double* sums) const {
    const int bin = store.bin(int(thread / threads_per_tile), species), total = store.count(bin);
    Real3 first{}, second{};
    int count = 0;
    for (int n = int(thread % threads_per_tile); n < total; n += threads_per_tile, ++count) {
      const Real3 v = store.get(bin, n).v - centre;
      first = first + v;
      second = second + v * v;
    }
    TUISKU_UNROLL
    for (int a = 0; a < 3; ++a) {
      sums[a] += first[a];
      sums[3 + a] += second[a];
    }
    sums[6] += count;
  }
};

}  // namespace

void count_at_nodes(const ParticleContext& context, const Store& store, int species, const Array<double>& numbers) {
  if (store.tiling.tiles() == 0) return;
  (context.variant == Variant::cpu ? count_in_tiles<default_variant>
                                   : count_in_tiles<Variant::team>)(context, store, species, numbers.data());
}

void count_in_cells(const Store& store, const Array<double>& counts) {
  const Layout layout = Layout::of(store.tiling.cells);
  Kokkos::parallel_for(
      "tuisku::diagnostics::count_in_cells", Range(0, std::int64_t{store.tiling.tiles()} * threads_per_tile),
      KOKKOS_LAMBDA(std::int64_t thread) {
        const int tile = int(thread / threads_per_tile);
        const TileFrame frame(store.tiling, tile);
        for (int bin = store.bin(tile, 0); bin < store.bin(tile + 1, 0); ++bin)
          for (int n = int(thread % threads_per_tile); n < store.count(bin); n += threads_per_tile)
            accumulate<default_variant>(counts(layout(store.tiling.cell(frame.box, frame(store.get(bin, n).x).cell))),
                                        1.0);
      });
}

VelocitySums sum_velocities(const Store& store, int species, const Real3& centre) {
  VelocitySums sums{};
  const std::int64_t threads = std::int64_t{store.tiling.tiles()} * threads_per_tile;
  if (threads > 0)
    Kokkos::parallel_reduce("tuisku::diagnostics::sum_velocities", Range(0, threads),
                            VelocitySummation{unsigned(sums.size()), store, species, centre},
                            HostSpan<double>(sums.data(), sums.size()));
  wait_for_device();
  return sums;
}

}  // namespace tuisku
