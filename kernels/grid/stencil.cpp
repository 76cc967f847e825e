#include "kernels/grid/stencil.hpp"

#include "kernels/grid/node_loop.hpp"

namespace tuisku {
namespace {

/// One row of the Laplacian. A neighbour's weight is an entry of the element times the permittivity summed over
/// the cells that the two nodes share. Differences from the centre keep a large constant from costing accuracy.
template <class Real>
struct Laplacian {
  const Real* permittivity;
  std::ptrdiff_t sy, sz;
  Real element[8];

  Laplacian(const Block& block, const Array<Real>& cells)
      : permittivity(cells.data()), sy(block.layout.stride[1]), sz(block.layout.stride[2]) {
    const std::array<double, 8> k = element_stiffness(block.mesh);
    for (int n = 0; n < 8; ++n) element[n] = Real(k[n]);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real shared_x(std::ptrdiff_t i, int dx) const {
    return dx == 0 ? permittivity[i - 1] + permittivity[i] : permittivity[dx < 0 ? i - 1 : i];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real shared_xy(std::ptrdiff_t i, int dx, int dy) const {
    return dy == 0 ? shared_x(i - sy, dx) + shared_x(i, dx) : shared_x(dy < 0 ? i - sy : i, dx);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real shared(std::ptrdiff_t i, int dx, int dy, int dz) const {
    return dz == 0 ? shared_xy(i - sz, dx, dy) + shared_xy(i, dx, dy) : shared_xy(dz < 0 ? i - sz : i, dx, dy);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real diagonal(std::ptrdiff_t i) const {
    return element[0] * shared(i, 0, 0, 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(const Real* x, std::ptrdiff_t i) const {
    Real total = 0;
    TUISKU_UNROLL
    for (int apart = 1; apart < 8; ++apart) {
      Real group = 0;
      TUISKU_UNROLL
      for (int negated = 0; negated < 8; ++negated) {
        if ((negated & ~apart) != 0) continue;
        const int dx = (apart & 1) - 2 * (negated & 1), dy = (apart >> 1 & 1) - (negated & 2);
        const int dz = (apart >> 2) - 2 * (negated >> 2);
        group += shared(i, dx, dy, dz) * (x[i + dx + dy * sy + dz * sz] - x[i]);
      }
      total += element[apart] * group;
    }
    return total;
  }
};

/// One row of weight · M.
template <bool Symmetric>
struct ResponseRow {
  const double* entries;
  double weight;
  std::ptrdiff_t nodes, sy, sz;

  ResponseRow(const Block& block, const Response& response, double weight)
      : entries(response.entries.data()),
        weight(weight),
        nodes(block.layout.size()),
        sy(block.layout.stride[1]),
        sz(block.layout.stride[2]) {}

  /// Σ M_ij · term(j − i) over the neighbours j.
  template <class Term>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double over_neighbours(std::ptrdiff_t i, Term term) const {
    double ahead = 0, behind = 0;
    TUISKU_UNROLL
    for (int slot = 0; slot < Response::forward_neighbours; ++slot) {
      const int dx = (slot + 2) % 3 - 1, dy = (slot + 5) / 3 % 3 - 1, dz = (slot + 5) / 9;
      const std::ptrdiff_t step = dx + dy * sy + dz * sz;
      const double* entry = entries + slot * nodes + i;
      ahead += entry[0] * term(step);
      behind += entry[Symmetric ? -step : Response::forward_neighbours * nodes] * term(-step);
    }
    return weight * (ahead + behind);
  }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(const double* x, std::ptrdiff_t i) const {
    return over_neighbours(i, [=](std::ptrdiff_t step) { return x[i + step] - x[i]; });
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double diagonal(std::ptrdiff_t i) const {
    return over_neighbours(i, [](std::ptrdiff_t /*step*/) { return -1; });
  }
};

struct Given {
  const double* values;
  KOKKOS_FORCEINLINE_FUNCTION double operator()(const double* /*x*/, std::ptrdiff_t i) const { return values[i]; }
};

struct Nothing {
  KOKKOS_FORCEINLINE_FUNCTION double operator()(const double* /*x*/, std::ptrdiff_t /*i*/) const { return 0; }
};

template <class First, class Second>
void apply_sum(const Block& block, const First& first, const Second& second, const double* x, double* y) {
  for_each_node<double>(
      "tuisku::grid::apply", block.layout, block.touched,
      KOKKOS_LAMBDA(std::ptrdiff_t i) { y[i] = first(x, i) + second(x, i); });
}

template <class First>
void apply_with_response(const Block& block, const First& first, const Response& response, double weight,
                         const double* x, double* y) {
  if (response.symmetric)
    apply_sum(block, first, ResponseRow<true>(block, response, weight), x, y);
  else
    apply_sum(block, first, ResponseRow<false>(block, response, weight), x, y);
}

}  // namespace

void apply_operator(const Block& block, const Array<double>& own_cells, const Response* response, double weight,
                    const Array<double>& x, const Array<double>& y) {
  const Laplacian<double> laplacian(block, own_cells);
  if (response == nullptr) return apply_sum(block, laplacian, Nothing{}, x.data(), y.data());
  apply_with_response(block, laplacian, *response, weight, x.data(), y.data());
}

void apply_response(const Block& block, const Array<double>& base, const Response& response, double weight,
                    const Array<double>& x, const Array<double>& y) {
  apply_with_response(block, Given{base.data()}, response, weight, x.data(), y.data());
}

void operator_diagonal(const Block& block, const Array<double>& own_cells, const Response& response, double weight,
                       const Array<double>& diagonal) {
  const Laplacian<double> laplacian(block, own_cells);
  const ResponseRow<true> symmetric(block, response, weight);
  const ResponseRow<false> general(block, response, weight);
  double* out = diagonal.data();
  const bool is_symmetric = response.symmetric;
  for_each_node<double>(
      "tuisku::grid::diagonal", block.layout, block.touched, KOKKOS_LAMBDA(std::ptrdiff_t i) {
        out[i] = laplacian.diagonal(i) + (is_symmetric ? symmetric.diagonal(i) : general.diagonal(i));
      });
}

void relax(const Block& block, double weight, const Array<double>& diagonal, const Array<double>& b,
           const Array<double>& product, const Array<double>& x) {
  Kokkos::parallel_for(
      "tuisku::grid::relax", Range(0, block.layout.size()),
      KOKKOS_LAMBDA(std::int64_t i) { x(i) += diagonal(i) > 0 ? weight * (b(i) - product(i)) / diagonal(i) : 0; });
}

void first_sweep(const LevelSystem& system, float weight, const Array<float>& x) {
  const Laplacian<float> a(system.block, system.permittivity);
  const float* b = system.b.data();
  float* out = x.data();
  for_each_node<float>(
      "tuisku::multigrid::first_sweep", system.block.layout, system.block.unknown,
      KOKKOS_LAMBDA(std::ptrdiff_t i) { out[i] = weight * b[i] / a.diagonal(i); });
}

void sweep(const LevelSystem& system, float weight, const Array<float>& x, const Array<float>& y) {
  const Laplacian<float> a(system.block, system.permittivity);
  const float *b = system.b.data(), *in = x.data();
  float* out = y.data();
  for_each_node<float>(
      "tuisku::multigrid::sweep", system.block.layout, system.block.unknown,
      KOKKOS_LAMBDA(std::ptrdiff_t i) { out[i] = in[i] + weight * (b[i] - a(in, i)) / a.diagonal(i); });
}

void residual(const LevelSystem& system, const Array<float>& x, const Array<float>& r) {
  const Laplacian<float> a(system.block, system.permittivity);
  const float *b = system.b.data(), *in = x.data();
  float* out = r.data();
  for_each_node<float>(
      "tuisku::multigrid::residual", system.block.layout, system.block.unknown,
      KOKKOS_LAMBDA(std::ptrdiff_t i) { out[i] = b[i] - a(in, i); });
}

void set_permittivity(const Block& block, double weight, const Array<double>& strength,
                      const Array<float>& permittivity) {
  const double scale = weight / block.mesh.cell_volume();
  const double* in = strength.data();
  float* out = permittivity.data();
  for_each_node<float>(
      "tuisku::multigrid::permittivity", block.layout, block.cells,
      KOKKOS_LAMBDA(std::ptrdiff_t i) { out[i] = float(1 + scale * in[i]); });
}

}  // namespace tuisku
