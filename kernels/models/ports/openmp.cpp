// OpenMP on the host: threads take rows and tiles, and `simd` fills the vector lanes.
#include <algorithm>
#include <cstring>

#include "kernels/models/port.hpp"

namespace tuisku::models {
namespace {

struct OpenMp : Port {
  [[nodiscard]] Processor processor() const override { return Processor::cpu; }
  double* attach(double* host, std::size_t /*size*/) override { return host; }
  void fetch(double* /*host*/, const double* /*attached*/, std::size_t /*size*/) override {}
  void detach(double* /*host*/, double* /*attached*/, std::size_t /*size*/) override {}

  void copy(Streams s) override {
#pragma omp parallel for simd firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i];
  }
  void mul(Streams s) override {
#pragma omp parallel for simd firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.factor * s.a[i];
  }
  void add(Streams s) override {
#pragma omp parallel for simd firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i] + s.b[i];
  }
  void triad(Streams s) override {
#pragma omp parallel for simd firstprivate(s)
    for (std::int64_t i = 0; i < s.size; ++i) s.c[i] = s.a[i] + s.factor * s.b[i];
  }
  double dot(Streams s) override {
    double total = 0;
#pragma omp parallel for simd firstprivate(s) reduction(+ : total)
    for (std::int64_t i = 0; i < s.size; ++i) total += s.a[i] * s.b[i];
    return total;
  }

  /// Four columns at a time, far apart, so that the processor sees four long streams.
  void symv(Symv s) override {
    constexpr int apart = Symv::edge / 4, step = apart * Symv::edge;
    double* y = s.y;
    const int order = s.order();
    std::fill_n(y, order, 0.0);
#pragma omp parallel for firstprivate(s) reduction(+ : y[:order])
    for (int n = 0; n < s.tiles(); ++n) {
      const Symv::Tile tile = s.tile(n);
      const double* x_rows = s.x + tile.row;
      double* y_rows = y + tile.row;
      for (int c = 0; c < apart; ++c) {
        const double *a = tile.values + c * Symv::edge, *x = s.x + tile.column + c;
        const double x0 = x[0], x1 = x[apart], x2 = x[2 * apart], x3 = x[3 * apart];
        double d0 = 0, d1 = 0, d2 = 0, d3 = 0;
#pragma omp simd reduction(+ : d0, d1, d2, d3)
        for (int i = 0; i < Symv::edge; ++i) {
          const double a0 = a[i], a1 = a[step + i], a2 = a[2 * step + i], a3 = a[3 * step + i], xi = x_rows[i];
          d0 += a0 * xi, d1 += a1 * xi, d2 += a2 * xi, d3 += a3 * xi;
          y_rows[i] += a0 * x0 + a1 * x1 + a2 * x2 + a3 * x3;
        }
        double* out = y + tile.column + c;
        out[0] += d0, out[apart] += d1, out[2 * apart] += d2, out[3 * apart] += d3;
      }
    }
  }

  /// In bands of rows, so that the planes before are still in the cache.
  void stencil(Stencil s) override {
    constexpr int band = 32;
#pragma omp parallel firstprivate(s)
    for (int first = 0; first < s.nodes; first += band) {
#pragma omp for nowait
      for (int k = 0; k < s.nodes; ++k)
        for (int j = first; j < std::min(first + band, s.nodes); ++j) {
#pragma omp simd
          for (int i = 0; i < s.nodes; ++i) s.apply(i, j, k);
        }
    }
  }

  /// As in kernels/particles/push/cpu_pass.hpp: a page moves in vectors, and its leavers then go one by one. Pages go
  /// from last to first, so a hole is filled by a particle that is already done.
  void push(Push p) override {
#pragma omp parallel for firstprivate(p)
    for (int tile = 0; tile < p.tiles(); ++tile) {
      double field[Push::field_doubles], leavers[Push::per_tile][6];
      int routes[Push::per_tile], left = 0;
      for (int n = 0; n < Push::cells; ++n) p.read_field(tile, n, field);
      std::fill_n(p.sums_of(tile, 0), Push::tile_doubles, 0.0);
      for (int n = Push::per_tile - Push::page; n >= 0; n -= Push::page) {
        const std::int64_t first = Push::index(tile, n);
        int ends[Push::page];
#pragma omp simd
        for (int i = 0; i < Push::page; ++i) ends[i] = move_in_place(p, first + i, field);
        for (int i = Push::page - 1; i >= 0; --i) {
          __builtin_prefetch(p.pages + first + 6 * (n > 0 ? i - Push::page : 2 * Push::per_tile - Push::page + i), 0,
                             2);
          const Particle particle = p.get(first + i);
          if (ends[i] == tile) {
            deposit_one(p, tile, particle);
            continue;
          }
          Push::put(particle, leavers[left], 1);
          routes[left++] = ends[i];
          Push::put(p.get(Push::index(tile, Push::per_tile - left)), p.pages + first + i, Push::page);
        }
      }
      const std::int64_t slot = __atomic_fetch_add(p.mover_count, left, __ATOMIC_RELAXED);
      std::memcpy(p.movers + 6 * slot, leavers, left * sizeof leavers[0]);
      std::copy_n(routes, left, p.routes + slot);
      p.kept[tile] = Push::per_tile - left;
    }
  }

  void deposit(Deposition d) override {
#pragma omp parallel for firstprivate(d)
    for (int tile = 0; tile < d.tiles(); ++tile) {
      std::fill_n(d.sums_of(tile, 0), Deposition::tile_doubles, 0.0);
      for (int n = 0; n < Deposition::per_tile; ++n) {
        __builtin_prefetch(d.pages + Deposition::index(tile, 0) + 6 * (n + Deposition::page), 0, 2);
        deposit_one(d, tile, d.get(Deposition::index(tile, n)));
      }
    }
  }

  static KOKKOS_FORCEINLINE_FUNCTION int move_in_place(const Push& p, std::int64_t index, const double* field) {
    const auto [particle, route] = p.move(p.get(index), field);
    Push::put(particle, p.pages + index, Push::page);
    return route;
  }

  /// A thread has a tile to itself, and a particle's axes share each instruction.
  static KOKKOS_FORCEINLINE_FUNCTION void deposit_one(const Deposition& d, int tile, const Particle& particle) {
    Vec* cell = reinterpret_cast<Vec*>(d.sums_of(tile, Deposition::cell(particle.x)));
    d.deposit(to_vec(Deposition::place(particle.x), 1), to_vec(d.deposit.current(particle.v), 0),
              [=](int slot, Vec value) { cell[slot] += value; });
  }
};

}  // namespace
}  // namespace tuisku::models

tuisku::models::Port* tuisku_open_port(int /*rank*/) { return new tuisku::models::OpenMp; }
