#include "kernels/grid/stencil.hpp"

#include "kernels/grid/stencil_tasks.hpp"

namespace tuisku {
namespace {

template <class Task>
inline constexpr bool has_small_form =
    std::is_same_v<Task, SmallOperator> || std::is_same_v<Task, SmallResponse> || std::is_same_v<Task, SmallRounding> ||
    std::is_same_v<Task, SmallRoundedOperator>;

template <class Body>
void run_stencil(const char* label, const Block& block, const Region& region, const Body& body) {
  if constexpr (has_small_form<OnNodes<Body>>)
    submit_on_nodes(label, block.layout, region, body);
  else
    launch_on_nodes(label, block.layout, region, body);
}

/// Calls act(screens), with the constant of `has_screening`.
template <class Act>
void with_screening(const Array<double>& screening, Act act) {
  if constexpr (device_is_host)
    if (screening.size() > 0) return act(std::true_type{});
  act(std::false_type{});
}

template <class Act>
void with_symmetry(bool symmetric, Act act) {
  symmetric ? act(std::true_type{}) : act(std::false_type{});
}

constexpr const char* apply_label = "tuisku::grid::apply";

template <bool Symmetric>
struct DiagonalBody : NodeBody<double> {
  Laplacian<double> laplacian;
  ResponseRow<Symmetric> response;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::ptrdiff_t i) const {
    return laplacian.diagonal(i) + (response.entries ? response.diagonal(i) : 0);
  }
};

struct CellMeanBody : NodeBody<double> {
  Pointer<const double> in;
  std::ptrdiff_t sy, sz;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::ptrdiff_t i) const {
    double total = 0;
    TUISKU_UNROLL
    for (int n = 0; n < 8; ++n) total += in[i - (n & 1) - (n >> 1 & 1) * sy - (n >> 2) * sz];
    return total / 8;
  }
};

struct Relaxation : Elements {
  double weight;
  const double *diagonal, *screening, *b, *product;
  float* x;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int piece) const {
    const Relaxation r = *this;
    const double* more = screening != nullptr ? screening : diagonal;
    const double share = screening != nullptr ? 1 : 0;
    for_each(piece, [=](auto i) {
      const bool is_unknown = r.diagonal[i] > 0;
      const auto left = float(r.weight * (r.b[i] - r.product[i])), whole = float(r.diagonal[i] + share * more[i]);
      r.x[i] += (is_unknown ? left : 0) / (is_unknown ? whole : 1);
    });
  }
};

}  // namespace

void round_operator(const Block& block, const Array<double>& permittivity, const Response& response, double weight,
                    RoundedOperator& rounded) {
  if (rounded.entries.size() < response.entries.size())
    rounded.entries = zeros<float>("tuisku::grid::rounded_operator", response.entries.size());
  rounded.symmetric = response.symmetric;
  with_symmetry(response.symmetric, [&](auto symmetric) {
    run_stencil("tuisku::grid::round_operator", block, block.touched,
                RoundingBody<decltype(symmetric)::value>{
                    {pointer(rounded.entries)}, {block, permittivity}, {block, response.entries, weight}});
  });
}

void apply_rounded(const Block& block, const Region& region, const RoundedOperator& rounded, double scale,
                   const Array<float>& x, const Array<double>& y, const Array<double>& screening) {
  with_symmetry(rounded.symmetric, [&](auto symmetric) {
    with_screening(screening, [&](auto screens) {
      run_stencil("tuisku::grid::apply_rounded", block, region,
                  RoundedOperatorBody<decltype(symmetric)::value, decltype(screens)::value>{
                      {pointer(y)}, {block, rounded.entries, scale}, pointer(screening), pointer(x)});
    });
  });
}

void apply_operator(const Block& block, const Region& region, const Array<double>& permittivity,
                    const Response* response, double weight, const Array<double>& x, const Array<double>& y,
                    const Array<double>& screening) {
  const auto apply_rows = [&](auto first, auto second) {
    with_screening(screening, [&](auto screens) {
      run_stencil(apply_label, block, region,
                  OperatorBody<decltype(first), decltype(second), decltype(screens)::value>{
                      {pointer(y)}, first, second, pointer(screening), pointer(x)});
    });
  };
  const auto apply = [&](auto laplacian) {
    if (response == nullptr) return apply_rows(laplacian, Nothing{});
    with_symmetry(response->symmetric, [&](auto symmetric) {
      apply_rows(laplacian, ResponseRow<decltype(symmetric)::value>(block, response->entries, weight));
    });
  };
  const Laplacian<double> laplacian(block, permittivity);
  has_cubes(block.mesh) ? apply(CubeLaplacian<double>{laplacian}) : apply(laplacian);
}

void apply_response(const Block& block, const Array<double>& base, const Response& response, double weight,
                    const Array<double>& x, const Array<double>& y) {
  with_symmetry(response.symmetric, [&](auto symmetric) {
    run_stencil(apply_label, block, block.touched,
                OperatorBody<Given, ResponseRow<decltype(symmetric)::value>, false>{
                    {pointer(y)}, {pointer(base)}, {block, response.entries, weight}, {}, pointer(x)});
  });
}

void operator_diagonal(const Block& block, const Array<double>& permittivity, const Response* response, double weight,
                       const Array<double>& diagonal) {
  const Array<double> entries = response != nullptr ? response->entries : Array<double>();
  with_symmetry(response == nullptr || response->symmetric, [&](auto symmetric) {
    run_stencil(
        "tuisku::grid::diagonal", block, block.touched,
        DiagonalBody<decltype(symmetric)::value>{{pointer(diagonal)}, {block, permittivity}, {block, entries, weight}});
  });
}

void relax(double weight, const Array<double>& diagonal, const Array<double>& screening, const Array<double>& b,
           const Array<double>& product, const Array<float>& x) {
  const Relaxation task{{int(x.size())}, weight, diagonal.data(), screening.data(), b.data(), product.data(), x.data()};
  for_each_piece("tuisku::grid::relax", task.pieces(), task);
}

void divide(const Array<double>& b, const Array<double>& diagonal, const Array<double>& x) {
  launch(
      "tuisku::grid::divide", Range(0, x.size()),
      KOKKOS_LAMBDA(std::int64_t i) { x(i) = diagonal(i) > 0 ? b(i) / diagonal(i) : 0; });
}

void cells_to_nodes(const Block& block, const Array<double>& in_cells, const Array<double>& at_nodes) {
  run_stencil("tuisku::grid::cells_to_nodes", block, block.touched,
              CellMeanBody{{pointer(at_nodes)}, pointer(in_cells), block.layout.stride[1], block.layout.stride[2]});
}

}  // namespace tuisku
