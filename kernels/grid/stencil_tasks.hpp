// The loops behind stencil.hpp.
#pragma once

#include "kernels/grid/laplacian.hpp"
#include "kernels/grid/node_loop.hpp"
#include "kernels/grid/stencil.hpp"

namespace tuisku {

constexpr Int3 forward_step(int slot) { return {(slot + 2) % 3 - 1, (slot + 5) / 3 % 3 - 1, (slot + 5) / 9}; }

/// One row of weight · M, or of another matrix that is stored as M is.
template <bool Symmetric, class Real = double>
struct ResponseRow {
  Pointer<const Real> entries;
  double weight;
  std::ptrdiff_t nodes, sy, sz;

  ResponseRow(const Block& block, const Array<Real>& entries, double weight)
      : entries(pointer(entries)),
        weight(weight),
        nodes(block.layout.size()),
        sy(block.layout.stride[1]),
        sz(block.layout.stride[2]) {}

  KOKKOS_FORCEINLINE_FUNCTION void ask(Pointer<const Real> /*x*/, std::ptrdiff_t i) const {
    constexpr int slots = Response::slots(Symmetric);
    TUISKU_UNROLL
    for (int slot = 0; slot < slots; ++slot) ask_ahead(entries + slot * nodes + i);
  }

  /// Σ M_ij · term(j − i) over the neighbours j.
  template <class Term>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double over_neighbours(std::ptrdiff_t i, Term term) const {
    Real ahead = 0, behind = 0;
    TUISKU_UNROLL
    for (int slot = 0; slot < Response::forward_neighbours; ++slot) {
      const Int3 d = forward_step(slot);
      const std::ptrdiff_t step = d[0] + d[1] * sy + d[2] * sz;
      Pointer<const Real> entry = entries + slot * nodes + i;
      ahead += entry[0] * term(step);
      behind += entry[Symmetric ? -step : Response::forward_neighbours * nodes] * term(-step);
    }
    return weight * (ahead + behind);
  }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(Pointer<const Real> x, std::ptrdiff_t i) const {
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

/// A host's loops know whether there is a D, so that they are vectorised. A GPU's look, which halves their number.
template <bool Known>
KOKKOS_FORCEINLINE_FUNCTION bool has_screening(Pointer<const double> screening) {
  return device_is_host ? Known : bool(screening);
}

/// The sum of two rows' products with x, and of D x if there is a D.
template <class First, class Second, bool Screens>
struct OperatorBody : NodeBody<double> {
  First first;
  Second second;
  Pointer<const double> screening, x;

  KOKKOS_FORCEINLINE_FUNCTION void ask(std::ptrdiff_t i) const {
    first.ask(x, i);
    second.ask(x, i);
    ask_ahead(out + i);
  }
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::ptrdiff_t i) const {
    return first(x, i) + second(x, i) + (has_screening<Screens>(screening) ? screening[i] * x[i] : 0);
  }
};

/// All entries but the first, which is the body's result.
template <bool Symmetric>
struct RoundingBody : NodeBody<float, double> {
  Laplacian<double> laplacian;
  ResponseRow<Symmetric> response;

  KOKKOS_FORCEINLINE_FUNCTION void ask(std::ptrdiff_t i) const { response.ask({}, i); }
  KOKKOS_FORCEINLINE_FUNCTION float operator()(std::ptrdiff_t i) const {
    constexpr int slots = Response::slots(Symmetric);
    TUISKU_UNROLL
    for (int slot = 1; slot < slots; ++slot) out[slot * response.nodes + i] = entry(slot, i);
    return entry(0, i);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float entry(int slot, std::ptrdiff_t i) const {
    const Int3 d = forward_step(slot % Response::forward_neighbours);
    const int sign = slot < Response::forward_neighbours ? 1 : -1;
    return float(laplacian.entry(i, sign * d[0], sign * d[1], sign * d[2]) +
                 response.weight * response.entries[slot * response.nodes + i]);
  }
};

template <bool Symmetric, bool Screens>
struct RoundedOperatorBody : NodeBody<double, float> {
  ResponseRow<Symmetric, float> row;
  Pointer<const double> screening;
  Pointer<const float> x;

  KOKKOS_FORCEINLINE_FUNCTION void ask(std::ptrdiff_t i) const {
    row.ask(x, i);
    ask_ahead(out + i);
    ask_ahead(out + i + 8);
  }
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::ptrdiff_t i) const {
    return row(x, i) + (has_screening<Screens>(screening) ? row.weight * screening[i] * x[i] : 0);
  }
};

/// Those that can join a GPU's batch: the ones of an implicit step without a magnetic field.
using SmallOperator = OnNodes<OperatorBody<Laplacian<double>, ResponseRow<true>, false>>;
using SmallResponse = OnNodes<OperatorBody<Given, ResponseRow<true>, false>>;
using SmallRounding = OnNodes<RoundingBody<true>>;
using SmallRoundedOperator = OnNodes<RoundedOperatorBody<true, false>>;

}  // namespace tuisku
