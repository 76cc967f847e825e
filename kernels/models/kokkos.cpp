#include "kernels/models/kokkos.hpp"

#include <map>
#include <optional>

#include "kernels/dense/stream.hpp"
#include "kernels/dense/symv.hpp"
#include "kernels/grid/reductions.hpp"
#include "kernels/grid/stencil.hpp"
#include "kernels/particles/push/advance.hpp"
#include "kernels/tuning.hpp"
#if TUISKU_CPU_VARIANT
#include "kernels/particles/deposit/page_deposit.hpp"
#else
#include "kernels/particles/deposit/team_deposit.hpp"
#endif

namespace tuisku::models {
namespace {

static_assert(Symv::edge == tile_order && Particles::cells == Tiling::most_cells && Particles::page == Page::size &&
              sizeof(Page) == Particles::page_doubles * sizeof(double));

template <class T>
Array<T> view(const T* values, std::size_t size) {
  return Array<T>(const_cast<T*>(values), size);
}

template <class T>
Array<T> multiples(T step, int count) {
  std::vector<T> values(count);
  for (int n = 0; n < count; ++n) values[n] = n * step;
  return to_device("tuisku::models::table", values);
}

/// What a run's matrix keeps between products, for one rank that has every tile.
struct Product {
  MatrixTiles<double> tiles;
  SymvVectors<double> vectors;
  SymvPlan<double> plan;
  Array<int> owned_block, places;

  explicit Product(const Symv& s)
      : vectors{zeros<double>("tuisku::models::x", 2 * s.order()), zeros<double>("tuisku::models::y", 2 * s.order()),
                s.blocks} {
    std::vector<TileIndex> index;
    std::vector<int> owners(2 * s.blocks), both;
    for (int row = 0; row < s.blocks; ++row) {
      for (int column = 0; column <= row; ++column) index.push_back({row, column, row, column});
      owners[row] = owners[s.blocks + row] = row;
      both.insert(both.end(), {row, s.blocks + row});
    }
    tiles = {s.order(), to_device("tuisku::models::index", index), view(s.matrix, s.tiles() * tile_size)};
    plan = plan_symv(index, 0, s.blocks, vectors, {});
    owned_block = to_device("tuisku::models::owned_block", owners);
    places = to_device("tuisku::models::places", both);
  }
};

Store store_of(const Particles& p) {
  const int edge = p.tiles_per_edge * Particles::edge, pages = p.tiles() * Particles::pages_per_tile;
  return {Tiling::of({{}, {edge, edge, edge}}, Particles::per_tile / Particles::cells),
          1,
          to_device("tuisku::models::count", std::vector<int>(p.tiles(), Particles::per_tile)),
          multiples(Particles::pages_per_tile, p.tiles() + 1),
          multiples<PageOffset>(sizeof(Page), pages),
          reinterpret_cast<char*>(p.pages)};
}

/// What a run's Plasma keeps between passes.
struct Passes {
  Store store;
  Array<int> full_bins;
  Array<Species> species;
  PassSetup setup;
  Schedule schedule;
  MoverBuffer movers;

  explicit Passes(const Push& p)
      : store(store_of(p)),
        full_bins(store_of(p).count),
        species(to_device<Species>("tuisku::models::species", {p.species})),
        schedule(make_schedule(p.tiles(), TunedParameters(Tunable::deposit, 64)[knob::runs_per_thread])),
        movers(make_mover_buffer(p.tiles() * Push::per_tile)) {
    const Int3 cells = store.tiling.cells.high;
    const CellSums sums{true, allocate<Vec>("tuisku::models::sums", std::size_t(p.tiles()) * Push::tile_doubles / 4),
                        zeros<double>("tuisku::models::kinetic", p.tiles()),
                        zeros<double>("tuisku::models::pushed", p.tiles())};
    setup = {{{cells, p.h, {}}, store.tiling, 1},
             Layout::of({{}, cells + Int3{1, 1, 1}}),
             pointer(species),
             {},
             sums,
             true,
             1};
  }

  void run(const Push& p) {
    copy(full_bins, store.count);
    empty(movers);
    advance(setup, {Push::Sum::kind, view(p.potential, setup.layout.size())}, store, schedule, movers);
    queue_counts(movers);
    (void)count_movers(movers);  // there is room for all
  }

  /// A host leaves gaps among its movers, and a GPU stores a tile's sums value by value.
  void hand_in(const Push& p) const {
    const std::vector<Particle> slots = to_host(movers.particles);
    const std::vector<Route> addresses = to_host(movers.routes);
    std::vector<Particle> particles;
    std::vector<int> routes;
    for (int slot = 0; slot < movers.size; ++slot) {
      if (addresses[slot].code == Route::empty().code) continue;
      particles.push_back(slots[slot]);
      routes.push_back(addresses[slot].code);
    }
    const std::vector<Vec> stored = to_host(setup.sums.values);
    std::vector<double> sums(4 * stored.size());
    for (std::size_t n = 0; n < sums.size(); ++n) {
      const std::size_t k = n % Push::tile_doubles,
                        from =
                            device_is_host ? n : n - k + k % Push::cell_doubles * Push::cells + k / Push::cell_doubles;
      sums[n] = stored[from / 4][int(from % 4)];
    }
    copy_to_device(view(p.sums, sums.size()), sums);
    copy_to_device(view(reinterpret_cast<Particle*>(p.movers), particles.size()), particles);
    copy_to_device(view(p.routes, routes.size()), routes);
    copy_to_device(view(p.mover_count, 1), {int(routes.size())});
    copy_to_device(view(p.kept, p.tiles()), to_host(store.count));
  }
};

#if TUISKU_CPU_VARIANT
void deposit_tiles(const Deposition& d, const Store& store) {
  launch("tuisku::models::deposit", HostRange(0, d.tiles()), [&](int tile) {
    double* sums = d.sums_of(tile, 0);
    std::fill_n(sums, Deposition::tile_doubles, 0.0);
    deposit_pages<Deposition::Sum>(store, tile, 0, {store.tiling, tile}, d.species, reinterpret_cast<Vec*>(sums));
  });
}
#else
void deposit_tiles(const Deposition& d, const Store& store) {
  using Sum = Deposition::Sum;
  launch(
      "tuisku::models::deposit", teams_of<tile_threads, CellChains<1>, 4>(d.tiles()), KOKKOS_LAMBDA(const Team& team) {
        const int tile = team.league_rank(), cell = team.team_rank();
        CellChains<1>& chains = *scratch<CellChains<1>>(team, 1);
        chains.clear(cell);
        team.team_barrier();
        OwnSums<Sum> own;
        deposit_in_team(team, chains, {store.tiling, tile}, Particles::cells, Sum(d.species), own, 0,
                        Particles::per_tile, [&](int n) { return store.get(tile, n); });
        TUISKU_UNROLL
        for (int k = 0; k < Deposition::cell_doubles; ++k)
          if (Deposition::is_used(k)) d.sums_of(tile, cell)[k] = own.values[k / 4][k % 4];
      });
}
#endif

class KokkosPort : public Port {
 public:
  [[nodiscard]] Processor processor() const override { return device_is_host ? Processor::cpu : Processor::gpu; }
  double* attach(double* host, std::size_t size) override {
    if (device_is_host) return host;
    const Array<double>& array = arrays_[host] = allocate<double>("tuisku::models::array", size);
    deep_copy_in_turn(array, HostSpan<double>(host, size));
    return array.data();
  }
  void fetch(double* host, const double* attached, std::size_t size) override {
    if (!device_is_host) deep_copy_in_turn(HostSpan<double>(host, size), view(attached, size));
  }
  void detach(double* host, double* /*attached*/, std::size_t /*size*/) override {
    arrays_.erase(host);
    product_.reset();
    store_.reset();
    passes_.reset();
  }

  void copy(Streams s) override {
    stream_copy(view(s.a, s.size), view(s.c, s.size));
    wait_for_device();
  }
  void mul(Streams s) override {
    stream_scale(s.factor, view(s.a, s.size), view(s.c, s.size));
    wait_for_device();
  }
  void add(Streams s) override {
    stream_add(view(s.a, s.size), view(s.b, s.size), view(s.c, s.size));
    wait_for_device();
  }
  void triad(Streams s) override {
    stream_triad(view(s.a, s.size), s.factor, view(s.b, s.size), view(s.c, s.size));
    wait_for_device();
  }
  double dot(Streams s) override { return tuisku::dot(view(s.a, s.size), view(s.b, s.size)); }

  void symv(Symv s) override {
    const Product& product = product_ ? *product_ : product_.emplace(s);
    spread(view(s.x, s.order()), product.owned_block, product.vectors);
    tuisku::symv(product.tiles, product.plan, product.vectors);
    collect(product.vectors, product.places, view(s.y, s.order()));
    wait_for_device();
  }

  void stencil(Stencil s) override {
    Mesh mesh{{s.nodes - 1, s.nodes - 1, s.nodes - 1}, {1, 1, 1}, {}};
    mesh.walls.fill(FieldWall::zero_field);
    const Block block = Block::of(mesh, {{}, mesh.cells});
    const std::size_t size = block.layout.size();
    apply_operator(block, block.touched, view(s.permittivity, size), nullptr, 0, view(s.x, size), view(s.y, size));
    wait_for_device();
  }

  void push(Push p) override { (passes_ ? *passes_ : passes_.emplace(p)).run(p); }
  void hand_in(Push p) override {
    if (passes_) passes_->hand_in(p);
  }

  void deposit(Deposition d) override {
    deposit_tiles(d, store_ ? *store_ : store_.emplace(store_of(d)));
    wait_for_device();
  }

 private:
  std::map<double*, Array<double>> arrays_;
  // Made by the first call on some arrays, which the median leaves out.
  std::optional<Product> product_;
  std::optional<Store> store_;
  std::optional<Passes> passes_;
};

}  // namespace

std::unique_ptr<Port> open_kokkos_port() { return std::make_unique<KokkosPort>(); }

}  // namespace tuisku::models
