// OpenMP's target offload: a team takes a tile, with its field and chains in the team's memory. Every inner loop has
// `simd`, without which GCC uses one lane of each warp.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCOMPILER)
#pragma GCC optimize "stack-reuse=none"  // or GCC 12 crashes where a variable's life ends inside `simd`
#endif

#include <omp.h>

#include "kernels/models/port.hpp"

namespace tuisku::models {
namespace {

#pragma omp declare target
KOKKOS_FORCEINLINE_FUNCTION void add_to(double& target, double value) {
#pragma omp atomic
  target += value;
}

struct Atomics {
  static KOKKOS_FORCEINLINE_FUNCTION int add(int& target, int value) {
    int old;
#pragma omp atomic capture
    {
      old = target;
      target += value;
    }
    return old;
  }
  static KOKKOS_FORCEINLINE_FUNCTION int swap(int& target, int value) {
    int old;
#pragma omp atomic capture
    {
      old = target;
      target = value;
    }
    return old;
  }
};
#pragma omp end declare target

struct OpenMpTarget : Port {
  explicit OpenMpTarget(int rank) {
    if (omp_get_num_devices() > 0) omp_set_default_device(rank % omp_get_num_devices());
  }
  /// A device may be there, and the library have no code for it, so a kernel is asked where it runs.
  [[nodiscard]] Processor processor() const override {
    int on_host = 1;
#pragma omp target map(from : on_host)
    on_host = omp_is_initial_device();
    return on_host != 0 ? Processor::fallback : Processor::gpu;
  }
  double* attach(double* host, std::size_t size) override {
    double* attached = host;
#pragma omp target enter data map(to : host[:size])
#pragma omp target data use_device_ptr(host)
    attached = host;
    return attached;
  }
  void fetch([[maybe_unused]] double* host, const double* /*attached*/, std::size_t size) override {
#pragma omp target update from(host[:size])
  }
  void detach([[maybe_unused]] double* host, double* /*attached*/, std::size_t size) override {
#pragma omp target exit data map(release : host[:size])
  }

  void copy(Streams s) override {
#pragma omp target teams distribute parallel for simd firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i];
  }
  void mul(Streams s) override {
#pragma omp target teams distribute parallel for simd firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.factor * s.a[i];
  }
  void add(Streams s) override {
#pragma omp target teams distribute parallel for simd firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i] + s.b[i];
  }
  void triad(Streams s) override {
#pragma omp target teams distribute parallel for simd firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i] + s.factor * s.b[i];
  }
  double dot(Streams s) override {
    double total = 0;
#pragma omp target teams distribute parallel for simd firstprivate(s) reduction(+ : total) map(tofrom : total)
    for (std::int64_t i = 0; i < s.size; ++i) total += s.a[i] * s.b[i];
    return total;
  }

  /// A thread takes a slab of a tile, and its lanes go down four columns at a time. A reduction over the threads
  /// would take a lock in GCC.
  void symv(Symv s) override {
    constexpr int edge = Symv::edge, slab = 64;
    const int order = s.order(), tiles = s.tiles();
#pragma omp target teams distribute parallel for simd firstprivate(s)
    for (int i = 0; i < order; ++i) s.y[i] = 0;
#pragma omp target teams distribute parallel for collapse(2) firstprivate(s)
    for (int n = 0; n < tiles; ++n)
      for (int first = 0; first < edge; first += slab) {
        const Symv::Tile tile = s.tile(n);
        double rows[edge] = {};
        for (int c = first; c < first + slab; c += 4) {
          const double *a = tile.values + c * edge, *x = s.x + tile.column + c, *x_rows = s.x + tile.row;
          double d0 = 0, d1 = 0, d2 = 0, d3 = 0;
#pragma omp simd reduction(+ : d0, d1, d2, d3)
          for (int i = 0; i < edge; ++i) {
            const double a0 = a[i], a1 = a[edge + i], a2 = a[2 * edge + i], a3 = a[3 * edge + i], xi = x_rows[i];
            d0 += a0 * xi, d1 += a1 * xi, d2 += a2 * xi, d3 += a3 * xi;
            rows[i] += a0 * x[0] + a1 * x[1] + a2 * x[2] + a3 * x[3];
          }
          double* y = s.y + tile.column + c;
          add_to(y[0], d0), add_to(y[1], d1), add_to(y[2], d2), add_to(y[3], d3);
        }
#pragma omp simd
        for (int i = 0; i < edge; ++i) add_to(s.y[tile.row + i], rows[i]);
      }
  }

  void stencil(Stencil s) override {
    const int nodes = s.nodes;
#pragma omp target teams distribute parallel for simd collapse(3) firstprivate(s)
    for (int k = 0; k < nodes; ++k)
      for (int j = 0; j < nodes; ++j)
        for (int i = 0; i < nodes; ++i) s.apply(i, j, k);
  }

  /// A lane keeps nothing from one loop to the next, so a page waits in the team's memory, and the sums in their place.
  void push(Push p) override {
    const int tiles = p.tiles();
#pragma omp target teams distribute firstprivate(p)
    for (int tile = 0; tile < tiles; ++tile) {
      Push::Scratch shared;
      double page[Push::page_doubles];
#pragma omp parallel for simd
      for (int me = 0; me < Push::cells; ++me) p.begin(tile, me, shared);
#pragma omp parallel for simd
      for (int k = 0; k < Push::tile_doubles; ++k) p.sums_of(tile, 0)[k] = 0;
      for (int first = 0; first < Push::per_tile; first += Push::page) {
#pragma omp parallel for simd
        for (int k = 0; k < Push::page_doubles; ++k) page[k] = p.pages[Push::index(tile, first) + k];
#pragma omp parallel for simd
        for (int me = 0; me < Push::page; ++me) p.advance<Atomics>(page, tile, me, shared);
#pragma omp parallel for simd
        for (int me = 0; me < Push::cells; ++me) p.drain(me, shared.chains, p.sums_of(tile, me));
        const int leaving = shared.leaving;
        if (!Push::must_send(leaving, first)) continue;
        shared.first_slot = Atomics::add(*p.mover_count, leaving);
#pragma omp parallel for simd
        for (int me = 0; me < Push::page; ++me) p.send(leaving, tile, me, shared);
      }
    }
  }

  void deposit(Deposition d) override {
    const int tiles = d.tiles();
#pragma omp target teams distribute firstprivate(d)
    for (int tile = 0; tile < tiles; ++tile) {
      Chains chains;
#pragma omp parallel for simd
      for (int k = 0; k < Deposition::tile_doubles; ++k) d.sums_of(tile, 0)[k] = 0;
#pragma omp parallel for simd
      for (int me = 0; me < Deposition::cells; ++me) chains.head[me] = Chains::none;  // NOLINT(*-loop-convert)
      for (int first = 0; first < Deposition::per_tile; first += Deposition::page) {
#pragma omp parallel for simd
        for (int me = 0; me < Deposition::page; ++me) d.link<Atomics>(tile, first, me, chains);
#pragma omp parallel for simd
        for (int me = 0; me < Deposition::cells; ++me) d.drain(me, chains, d.sums_of(tile, me));
      }
    }
  }
};

}  // namespace
}  // namespace tuisku::models

tuisku::models::Port* tuisku_open_port(int rank) { return new tuisku::models::OpenMpTarget(rank); }
