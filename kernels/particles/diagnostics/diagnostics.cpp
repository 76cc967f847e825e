#include "kernels/particles/diagnostics/diagnostics.hpp"

#include "kernels/particles/cell_field.hpp"
#include "kernels/particles/store/tile_frame.hpp"
#include "kernels/summation.hpp"

namespace tuisku {
namespace {

/// A host's thread takes a tile, and a GPU's one place in each of a tile's pages.
constexpr int threads_per_tile = device_is_host ? 1 : Page::size;

/// An element is one such thread's particles.
struct VelocitySummation : Summation<std::tuple_size_v<VelocitySums>> {
  static constexpr bool takes_vectors = false;
  Store store;
  int species;
  Real3 centre;

  KOKKOS_INLINE_FUNCTION void add(int /*group*/, Access<double> at, double* sums) const {
    const std::int64_t thread = at.i;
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

void count_at_nodes(const Layout& layout, const Store& store, int species, const Array<double>& at_nodes) {
  if (store.tiling.tiles() == 0) return;
  const Pointer<double> numbers = pointer(at_nodes);
  const auto teams = teams_of<device_team_size, Corners[Tiling::most_cells], 2>(store.tiling.tiles());
  launch(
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
            for (int m = 0; m < 8; ++m) accumulate(moments[place.cell][m], terms[m]);
          }
        }
        team.team_barrier();
        for (int n = me; n < Tiling::most_cells; n += threads) {
          Corners shares = moments[n];
          if (shares[0] == 0) continue;
          to_corners(shares.data());
          // The sums are exact up to 2²⁵ particles at a node.
          add_to_corners(numbers + layout(store.tiling.cell(frame.box, n)), layout, shares, 0x1p-28);
        }
      });
}

void count_in_cells(const Store& store, const Array<double>& counts) {
  const Layout layout = Layout::of(store.tiling.cells);
  launch(
      "tuisku::diagnostics::count_in_cells", Range(0, std::int64_t{store.tiling.tiles()} * threads_per_tile),
      KOKKOS_LAMBDA(std::int64_t thread) {
        const int tile = int(thread / threads_per_tile);
        const TileFrame frame(store.tiling, tile);
        for (int bin = store.bin(tile, 0); bin < store.bin(tile + 1, 0); ++bin)
          for (int n = int(thread % threads_per_tile); n < store.count(bin); n += threads_per_tile)
            accumulate(counts(layout(store.tiling.cell(frame.box, frame(store.get(bin, n).x).cell))), 1.0);
      });
}

VelocitySums sum_velocities(const Store& store, int species, const Real3& centre) {
  launch_sum(
      "tuisku::diagnostics::sum_velocities",
      VelocitySummation{{store.tiling.tiles() * threads_per_tile, spare_sums().outlet()}, store, species, centre});
  VelocitySums sums{};
  std::copy_n(spare_sums().read().begin(), sums.size(), sums.begin());
  return sums;
}

}  // namespace tuisku
