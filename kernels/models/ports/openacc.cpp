// OpenACC: a gang takes a tile, with its field and chains in the gang's memory, and its vector takes the particles or
// rows.
#include <openacc.h>

#include "kernels/models/port.hpp"

namespace tuisku::models {
namespace {

#pragma acc routine seq
KOKKOS_FORCEINLINE_FUNCTION void add_to(double& target, double value) {
#pragma acc atomic update
  target += value;
}

struct Atomics {
  static KOKKOS_FORCEINLINE_FUNCTION int add(int& target, int value) {
    int old;
#pragma acc atomic capture
    {
      old = target;
      target += value;
    }
    return old;
  }
  static KOKKOS_FORCEINLINE_FUNCTION int swap(int& target, int value) {
    int old;
#pragma acc atomic capture
    {
      old = target;
      target = value;
    }
    return old;
  }
};

struct OpenAcc : Port {
  explicit OpenAcc(int rank) {
    const int devices = acc_get_num_devices(acc_device_not_host);
    if (devices > 0) acc_set_device_num(rank % devices, acc_device_not_host);
  }
  [[nodiscard]] Processor processor() const override {
    int on_host = 1;
#pragma acc parallel num_gangs(1) copyout(on_host)
    on_host = acc_on_device(acc_device_host);
    return on_host != 0 ? Processor::fallback : Processor::gpu;
  }
  double* attach(double* host, std::size_t size) override {
    return static_cast<double*>(acc_copyin(host, size * sizeof(double)));
  }
  void fetch(double* host, const double* /*attached*/, std::size_t size) override {
    acc_update_self(host, size * sizeof(double));
  }
  void detach(double* host, double* /*attached*/, std::size_t size) override {
    acc_delete(host, size * sizeof(double));
  }

  void copy(Streams s) override {
#pragma acc parallel loop gang vector vector_length(128) firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i];
  }
  void mul(Streams s) override {
#pragma acc parallel loop gang vector vector_length(128) firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.factor * s.a[i];
  }
  void add(Streams s) override {
#pragma acc parallel loop gang vector vector_length(128) firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i] + s.b[i];
  }
  void triad(Streams s) override {
#pragma acc parallel loop gang vector vector_length(128) firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i] + s.factor * s.b[i];
  }
  double dot(Streams s) override {
    double total = 0;
#pragma acc parallel loop gang vector vector_length(128) firstprivate(s) reduction(+ : total) copy(total)
    for (std::int64_t i = 0; i < s.size; ++i) total += s.a[i] * s.b[i];
    return total;
  }

  /// One warp goes down four columns at a time, so that its sums need no barrier.
  void symv(Symv s) override {
    constexpr int edge = Symv::edge;
    const int order = s.order(), tiles = s.tiles();
    double rows[edge];
#pragma acc parallel loop gang vector firstprivate(s)
    for (int i = 0; i < order; ++i) s.y[i] = 0;
#pragma acc parallel loop gang vector_length(32) firstprivate(s) private(rows)
    for (int n = 0; n < tiles; ++n) {
      const Symv::Tile tile = s.tile(n);
      for (int c = 0; c < edge; c += 4) {
        const double *a = tile.values + c * edge, *x = s.x + tile.column + c, *x_rows = s.x + tile.row;
        double d0 = 0, d1 = 0, d2 = 0, d3 = 0;
#pragma acc loop vector reduction(+ : d0, d1, d2, d3)
        for (int i = 0; i < edge; ++i) {
          const double a0 = a[i], a1 = a[edge + i], a2 = a[2 * edge + i], a3 = a[3 * edge + i], xi = x_rows[i];
          d0 += a0 * xi, d1 += a1 * xi, d2 += a2 * xi, d3 += a3 * xi;
          rows[i] = (c == 0 ? 0 : rows[i]) + a0 * x[0] + a1 * x[1] + a2 * x[2] + a3 * x[3];
        }
        double* y = s.y + tile.column + c;
        add_to(y[0], d0), add_to(y[1], d1), add_to(y[2], d2), add_to(y[3], d3);
      }
#pragma acc loop vector
      for (int i = 0; i < edge; ++i) add_to(s.y[tile.row + i], rows[i]);
    }
  }

  void stencil(Stencil s) override {
    const int nodes = s.nodes;
#pragma acc parallel loop gang collapse(2) vector_length(128) firstprivate(s)
    for (int k = 0; k < nodes; ++k)
      for (int j = 0; j < nodes; ++j) {
#pragma acc loop vector
        for (int i = 0; i < nodes; ++i) s.apply(i, j, k);
      }
  }

  /// A lane keeps nothing from one loop to the next, so a page waits in the team's memory, and the sums in their place.
  void push(Push p) override {
    const int tiles = p.tiles();
    Push::Scratch shared;
    double page[Push::page_doubles];
#pragma acc parallel loop gang vector_length(64) firstprivate(p) private(shared, page)
    for (int tile = 0; tile < tiles; ++tile) {
#pragma acc loop vector
      for (int me = 0; me < Push::cells; ++me) p.begin(tile, me, shared);
#pragma acc loop vector
      for (int k = 0; k < Push::tile_doubles; ++k) p.sums_of(tile, 0)[k] = 0;
      for (int first = 0; first < Push::per_tile; first += Push::page) {
#pragma acc loop vector
        for (int k = 0; k < Push::page_doubles; ++k) page[k] = p.pages[Push::index(tile, first) + k];
#pragma acc loop vector
        for (int me = 0; me < Push::page; ++me) p.advance<Atomics>(page, tile, me, shared);
#pragma acc loop vector
        for (int me = 0; me < Push::cells; ++me) p.drain(me, shared.chains, p.sums_of(tile, me));
        const int leaving = shared.leaving;
        if (!Push::must_send(leaving, first)) continue;
        shared.first_slot = Atomics::add(*p.mover_count, leaving);
#pragma acc loop vector
        for (int me = 0; me < Push::page; ++me) p.send(leaving, tile, me, shared);
      }
    }
  }

  void deposit(Deposition d) override {
    const int tiles = d.tiles();
    Chains chains;
#pragma acc parallel loop gang vector_length(64) firstprivate(d) private(chains)
    for (int tile = 0; tile < tiles; ++tile) {
#pragma acc loop vector
      for (int k = 0; k < Deposition::tile_doubles; ++k) d.sums_of(tile, 0)[k] = 0;
#pragma acc loop vector
      for (int me = 0; me < Deposition::cells; ++me) chains.head[me] = Chains::none;  // NOLINT(*-loop-convert)
      for (int first = 0; first < Deposition::per_tile; first += Deposition::page) {
#pragma acc loop vector
        for (int me = 0; me < Deposition::page; ++me) d.link<Atomics>(tile, first, me, chains);
#pragma acc loop vector
        for (int me = 0; me < Deposition::cells; ++me) d.drain(me, chains, d.sums_of(tile, me));
      }
    }
  }
};

}  // namespace
}  // namespace tuisku::models

tuisku::models::Port* tuisku_open_port(int rank) { return new tuisku::models::OpenAcc(rank); }
