// The tasks of a multigrid level, behind smoother.hpp and resample.hpp.
#pragma once

#include "kernels/grid/laplacian.hpp"
#include "kernels/grid/node_loop.hpp"

namespace tuisku {

struct PermittivityBody : NodeBody<float> {
  double scale;
  Pointer<const double> strength;

  KOKKOS_FORCEINLINE_FUNCTION float operator()(std::ptrdiff_t i) const { return float(1 + scale * strength[i]); }
};
using Permittivity = OnNodes<PermittivityBody>;

/// A switch that the compiler knows, or one that is left to the run, so that one task serves for both its values.
enum class Switch { off, on, at_run_time };
constexpr bool is_on(Switch known, bool at_run_time) {
  return known == Switch::at_run_time ? at_run_time : known == Switch::on;
}

/// The diagonal of a level's A, and the Jacobi sweep from zero that needs no more of it.
struct LevelDiagonal {
  Laplacian<float> a;
  Pointer<const float> anchors;  ///< or null
  float weight;

  template <Switch Anchored = Switch::at_run_time>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float swept(std::ptrdiff_t i, float b) const {
    return weight * b / (is_on(Anchored, bool(anchors)) ? a.diagonal(i) + anchors[i] : a.diagonal(i));
  }
};

/// From b, which it first sets to scale · charge if there is a charge.
template <Switch Converts = Switch::at_run_time, Switch Anchored = Switch::at_run_time>
struct FirstSweepBody : NodeBody<float> {
  LevelDiagonal diagonal;
  Pointer<float> b;
  Pointer<const double> charge;
  double scale;

  KOKKOS_FORCEINLINE_FUNCTION float operator()(std::ptrdiff_t i) const {
    if (is_on(Converts, bool(charge))) b[i] = float(scale * charge[i]);
    return diagonal.swept<Anchored>(i, b[i]);
  }
};
using FirstSweep = OnNodes<FirstSweepBody<>>;

/// A Jacobi sweep, or with a weight of zero the residual.
template <bool Cubes, Switch Sweeps = Switch::at_run_time, Switch Anchored = Switch::at_run_time>
struct SmoothingBody : NodeBody<float> {
  std::conditional_t<Cubes, CubeLaplacian<float>, Laplacian<float>> a;
  Pointer<const float> anchors, b, x;
  float weight;

  KOKKOS_FORCEINLINE_FUNCTION void ask(std::ptrdiff_t i) const {
    a.ask(x, i);
    ask_ahead(b + i);
    ask_ahead(out + i);
  }

  KOKKOS_FORCEINLINE_FUNCTION float operator()(std::ptrdiff_t i) const { return from(x[i], a(x, i), a.diagonal(i), i); }

  /// At the nodes along z from i. It reads their neighbourhood once, into registers.
  template <int Depth>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::array<float, Depth> column(std::ptrdiff_t i) const {
    constexpr int size = 9 * (Depth + 2), centre = 13;
    float nodes[size], cells[size];
    TUISKU_UNROLL
    for (int n = 0; n < size; ++n) {
      const int dx = n % 3 - 1, dy = n / 3 % 3 - 1, dz = n / 9 - 1;
      const std::ptrdiff_t row = i + dy * a.sy + dz * a.sz;
      nodes[n] = (x + row)[dx];
      if (dx < 1 && dy < 1 && dz < Depth) cells[n] = (a.permittivity + row)[dx];
    }
    auto near = a;
    near.permittivity = pointer(cells);
    near.sy = 3;
    near.sz = 9;
    std::array<float, Depth> values{};
    TUISKU_UNROLL
    for (int k = 0, n = centre; k < Depth; ++k, n += 9)
      values[k] = from(nodes[n], near(pointer(nodes), n), near.diagonal(n), i + k * a.sz);
    return values;
  }

  /// Given the node's x, and its row of the Laplacian.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float from(float own, float product, float diagonal,
                                                       std::ptrdiff_t i) const {
    float left = b[i] - product;
    if (is_on(Anchored, bool(anchors))) {
      left -= anchors[i] * own;
      diagonal += anchors[i];
    }
    return is_on(Sweeps, weight != 0) ? own + rough_quotient(weight, diagonal) * left : left;
  }
};
template <bool Cubes>
using SmallSmoothing = OnNodes<SmoothingBody<Cubes>>;

/// A matrix along one axis: output i is Σ_t weights[i·taps + t] · input[sources[i·taps + t]].
struct AxisWeights {
  const int* sources;
  const float* weights;
  int taps;
};

/// A GPU's transfer between levels: all three axes in one pass, with a thread for each element of the result.
struct Resample {
  AxisWeights along_x, along_y, along_z;
  Int3 from, to;
  const float* in;
  float* out;
  bool add;
  /// If `swept` is not null, the result is a level's b, and its first sweep is taken at the elements in this box.
  Box unknown;
  LevelDiagonal diagonal;
  float* swept;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int pieces() const { return to[0] * to[1] * to[2]; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int n) const {
    const unsigned line = unsigned(n) / to[0], z = line / to[1], y = line - z * to[1], x = n - line * to[0];
    float total = add ? out[n] : 0;
    for (int k = 0; k < along_z.taps; ++k) {
      const int plane = along_z.sources[z * along_z.taps + k] * from[1];
      for (int j = 0; j < along_y.taps; ++j) {
        const float* row = in + std::ptrdiff_t{plane + along_y.sources[y * along_y.taps + j]} * from[0];
        float in_row = 0;
        for (int i = 0; i < along_x.taps; ++i)
          in_row += along_x.weights[x * along_x.taps + i] * row[along_x.sources[x * along_x.taps + i]];
        total += along_z.weights[z * along_z.taps + k] * along_y.weights[y * along_y.taps + j] * in_row;
      }
    }
    out[n] = total;
    if (swept != nullptr && unknown.contains({int(x), int(y), int(z)})) swept[n] = diagonal.swept(n, total);
  }
};

}  // namespace tuisku
