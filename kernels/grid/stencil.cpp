#include "kernels/grid/stencil.hpp"

#include "kernels/grid/laplacian.hpp"
#include "kernels/grid/node_loop.hpp"

namespace tuisku {
namespace {

/// One row of weight · M.
template <bool Symmetric>
struct ResponseRow {
  Pointer<const double> entries;
  double weight;
  std::ptrdiff_t nodes, sy, sz;

  ResponseRow(const Block& block, const Response& response, double weight)
      : entries(pointer(response.entries)),
        weight(weight),
        nodes(block.layout.size()),
        sy(block.layout.stride[1]),
        sz(block.layout.stride[2]) {}

  KOKKOS_FORCEINLINE_FUNCTION void ask(Pointer<const double> /*x*/, std::ptrdiff_t i) const {
    constexpr int slots = Response::slots(Symmetric);
    TUISKU_UNROLL
    for (int slot = 0; slot < slots; ++slot) ask_ahead(entries + slot * nodes + i);
  }

  /// Σ M_ij · term(j − i) over the neighbours j.
  template <class Term>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double over_neighbours(std::ptrdiff_t i, Term term) const {
    double ahead = 0, behind = 0;
    TUISKU_UNROLL
    for (int slot = 0; slot < Response::forward_neighbours; ++slot) {
      const int dx = (slot + 2) % 3 - 1, dy = (slot + 5) / 3 % 3 - 1, dz = (slot + 5) / 9;
      const std::ptrdiff_t step = dx + dy * sy + dz * sz;
      Pointer<const double> entry = entries + slot * nodes + i;
      ahead += entry[0] * term(step);
      behind += entry[Symmetric ? -step : Response::forward_neighbours * nodes] * term(-step);
    }
    return weight * (ahead + behind);
  }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(Pointer<const double> x, std::ptrdiff_t i) const {
    return over_neighbours(i, [=](std::ptrdiff_t step) { return x[i + step] - x[i]; });
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double diagonal(std::ptrdiff_t i) const {
    return over_neighbours(i, [](std::ptrdiff_t /*step*/) { return -1; });
  }
};

struct Given {
  Pointer<const double> values;

  KOKKOS_FORCEINLINE_FUNCTION void ask(Pointer<const double> /*x*/, std::ptrdiff_t i) const { ask_ahead(values + i); }
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Pointer<const double> /*x*/, std::ptrdiff_t i) const {
    return values[i];
  }
};

struct Nothing {
  KOKKOS_FORCEINLINE_FUNCTION void ask(Pointer<const double> /*x*/, std::ptrdiff_t /*i*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Pointer<const double> /*x*/, std::ptrdiff_t /*i*/) const { return 0; }
};

template <class First, class Second>
void apply_sum(const Block& block, const Region& region, const First& first, const Second& second,
               Pointer<const double> x, Pointer<double> y) {
  for_each_node<double>(
      "tuisku::grid::apply", block.layout, region,
      KOKKOS_LAMBDA(std::ptrdiff_t i) { y[i] = first(x, i) + second(x, i); },
      KOKKOS_LAMBDA(std::ptrdiff_t i) {
        first.ask(x, i);
        second.ask(x, i);
        ask_ahead(y + i);
      });
}

template <class First>
void apply_with_response(const Block& block, const Region& region, const First& first, const Response& response,
                         double weight, Pointer<const double> x, Pointer<double> y) {
  if (response.symmetric)
    apply_sum(block, region, first, ResponseRow<true>(block, response, weight), x, y);
  else
    apply_sum(block, region, first, ResponseRow<false>(block, response, weight), x, y);
}

}  // namespace

void apply_operator(const Block& block, const Region& region, const Array<double>& own_cells, const Response* response,
                    double weight, const Array<double>& x, const Array<double>& y) {
  const auto apply = [&](const auto& laplacian) {
    if (response == nullptr) return apply_sum(block, region, laplacian, Nothing{}, pointer(x), pointer(y));
    apply_with_response(block, region, laplacian, *response, weight, pointer(x), pointer(y));
  };
  const Laplacian<double> laplacian(block, own_cells);
  laplacian.cubes ? apply(CubeLaplacian<double>{laplacian}) : apply(laplacian);
}

void apply_response(const Block& block, const Array<double>& base, const Response& response, double weight,
                    const Array<double>& x, const Array<double>& y) {
  apply_with_response(block, block.touched, Given{pointer(base)}, response, weight, pointer(x), pointer(y));
}

void operator_diagonal(const Block& block, const Array<double>& own_cells, const Response& response, double weight,
                       const Array<double>& diagonal) {
  const Laplacian<double> laplacian(block, own_cells);
  const ResponseRow<true> symmetric(block, response, weight);
  const ResponseRow<false> general(block, response, weight);
  Pointer<double> out = pointer(diagonal);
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

void divide(const Array<double>& b, const Array<double>& diagonal, const Array<double>& x) {
  Kokkos::parallel_for(
      "tuisku::grid::divide", Range(0, x.size()),
      KOKKOS_LAMBDA(std::int64_t i) { x(i) = diagonal(i) > 0 ? b(i) / diagonal(i) : 0; });
}

void cells_to_nodes(const Block& block, const Array<double>& in_cells, const Array<double>& at_nodes) {
  const std::ptrdiff_t sy = block.layout.stride[1], sz = block.layout.stride[2];
  Pointer<const double> in = pointer(in_cells);
  Pointer<double> out = pointer(at_nodes);
  for_each_node<double>(
      "tuisku::grid::cells_to_nodes", block.layout, block.touched, KOKKOS_LAMBDA(std::ptrdiff_t i) {
        double total = 0;
        TUISKU_UNROLL
        for (int n = 0; n < 8; ++n) total += in[i - (n & 1) - (n >> 1 & 1) * sy - (n >> 2) * sz];
        out[i] = total / 8;
      });
}

}  // namespace tuisku
