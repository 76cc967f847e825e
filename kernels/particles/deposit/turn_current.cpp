#include "kernels/particles/deposit/turn_current.hpp"

#if TUISKU_CPU_VARIANT
#include "kernels/particles/deposit/page_deposit.hpp"
#else
#include "kernels/particles/deposit/team_deposit.hpp"
#endif

namespace tuisku {
namespace {

/// A Deposit of the sums of J alone.
struct CurrentSums {
  static constexpr int slots = slot::jx_yz + 1;

  double charge;

  KOKKOS_INLINE_FUNCTION explicit CurrentSums(const Species& species) : charge(species.charge) {}

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Triple<T> current(const Triple<T>& v) const {
    return charge * v;
  }
  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Vec p, Vec current, Add add) const {
    const Vec y = next(p), with_z = current * previous(p);
    add(slot::jx, current);
    add(slot::jx_y, current * y);
    add(slot::jx_z, with_z);
    add(slot::jx_yz, with_z * y);
  }
};

struct TurnCurrent {
  MagneticField field;
  Store store;
  Pointer<const Species> species;
  Real3 inverse_h;
  Pointer<double> current;

  template <class Slot>
  KOKKOS_FORCEINLINE_FUNCTION void scatter(const TileFrame& frame, int n, const Slot* sums) const {
    const Int3 cell = store.tiling.cell(frame.box, n);
    if (!frame.box.contains(cell)) return;
    const Corners terms = cell_current(sums, inverse_h);
    TUISKU_UNROLL
    for (int k = 0; k < 8; ++k)
      accumulate(current[field.layout(cell) + field.layout.offset(corner_offset(k))], terms[k]);
  }

#if TUISKU_CPU_VARIANT
  void add_tile(int tile) const {
    const TileFrame frame(store.tiling, tile);
    MagneticTile magnetic;
    magnetic.read(field, store.tiling, frame);
    Vec sums[Tiling::most_cells][CurrentSums::slots] = {};
    for (int kind = 0; kind < store.species; ++kind) {
      PageDeposit<CurrentSums> deposit(species[kind], sums[0]);
      const int bin = store.bin(tile, kind), total = store.count(bin), pages = ceil_div(total, int{Page::size});
      const int all_pages = store.first_page(store.bins()) - store.first_page(bin);
      const double turn = species[kind].turn;
      for (int n = 0; n < pages; ++n) {
        const Page& page = store.page(bin, n);
        const int size = std::min(total - n * Page::size, int{Page::size});
        alignas(64) double place[3][Page::size];
        alignas(64) int cells[Page::size];
        for (int i = 0; i < size; i += lanes) store_triple(place, i, locate(frame, load_triple(page.x, i), cells + i));
        alignas(64) double values[3][Page::size];  // the field, and then the change of velocity
        magnetic.interpolate(cells, place, size, values);
        for (int i = 0; i < size; i += lanes) {
          const Triple<Lanes> v = load_triple(page.v, i);
          store_triple(values, i, turned(v, turn * load_triple(values, i)) - v);
        }
        for (int i = 0; i < size; i += lanes)
          deposit.prepare(frame, i, load_triple(page.x, i), load_triple(values, i), LaneMask{});
        deposit.flush(first_particles(size), store.page(bin, std::min(n + 1, all_pages - 1)));
      }
    }
    for (int n = 0; n < store.tiling.cells_per_tile(); ++n) scatter(frame, n, sums[n]);
  }
#else
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    CellChains<1>& chains = *scratch<CellChains<1> >(team, 1);
    const int tile = team.league_rank(), cells = store.tiling.cells_per_tile();
    const TileFrame frame(store.tiling, tile);
    chains.clear(team.team_rank());
    team.team_barrier();
    OwnSums<CurrentSums> own;
    for (int kind = 0; kind < store.species; ++kind) {
      const int bin = store.bin(tile, kind);
      deposit_in_team(team, chains, frame, cells, CurrentSums(species[kind]), own, 0, store.count(bin), [&](int n) {
        const Particle particle = store.get(bin, n);
        return Particle{particle.x, turned(particle.v, species[kind].turn * field.at(particle.x)) - particle.v};
      });
    }
    scatter(frame, team.team_rank() & (cells - 1), own.values);
  }
#endif
};

}  // namespace

void add_turn_current(const Block& block, const MagneticField& field, const Store& store,
                      Pointer<const Species> species, const Array<double>& current) {
  constexpr const char* label = "tuisku::particles::turn_current";
  if (store.bins() == 0) return;
  const TurnCurrent work{field, store, species, block.mesh.inverse_h(), pointer(current)};
#if TUISKU_CPU_VARIANT
  // Tiles go in eight colours, so that no two in hand share a node.
  const Int3 count = store.tiling.count;
  for_each_index({{}, {2, 2, 2}}, [&](const Int3& first) {
    const Int3 of_colour{(count[0] + 1 - first[0]) / 2, (count[1] + 1 - first[1]) / 2, (count[2] + 1 - first[2]) / 2};
    for_each_piece(label, int(product(of_colour)), [&](int n) {
      work.add_tile(int(ravel(first + Int3{2, 2, 2} * unravel(n, of_colour), count)));
    });
  });
#else
  launch(label, teams_of<tile_threads, CellChains<1>, 4>(store.tiling.tiles()), work);
#endif
}

}  // namespace tuisku
