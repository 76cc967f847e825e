#include "kernels/grid/resample.hpp"

#include "kernels/grid/level_tasks.hpp"

namespace tuisku {
namespace {

constexpr const char* resample_label = "tuisku::multigrid::resample";

AxisWeights along(const Resampling& matrix, int axis) {
  return {matrix.axes[axis].sources.data(), matrix.axes[axis].weights.data(), matrix.axes[axis].taps};
}

#if TUISKU_CPU_VARIANT

/// A piece is a row of the result.
struct AxisPass {
  AxisWeights matrix;
  const float* in;
  float* out;
  int axis;
  Int3 from, to;
  bool add;

  [[nodiscard]] int pieces() const { return to[1] * to[2]; }

  void operator()(int row) const {
    switch (matrix.taps) {
      case 1: return run<1>(row);
      case 2: return run<2>(row);
      case 3: return run<3>(row);
      case 4: return run<4>(row);
      default: return run<most_taps>(row);
    }
  }

  /// A coarse cell is under two fine ones long, but a periodic axis of a few cells wraps onto itself.
  static constexpr int most_taps = 8;

  template <int Taps>
  void run(int row) const {
    const int taps = Taps < most_taps ? Taps : matrix.taps, y = row % to[1], z = row / to[1], length = to[0];
    float* const result = out + std::ptrdiff_t{row} * length;
    const bool keep = add;
    if (axis == 0) {
      const float* source = in + ravel({0, y, z}, from);
      for (int i = 0; i < length; ++i) {
        float total = keep ? result[i] : 0;
        for (int t = 0; t < taps; ++t) total += matrix.weights[i * taps + t] * source[matrix.sources[i * taps + t]];
        result[i] = total;
      }
      return;
    }
    const float* sources[Taps];
    float weights[Taps];
    for (int t = 0; t < taps; ++t) {
      const int entry = (axis == 1 ? y : z) * taps + t, source = matrix.sources[entry];
      sources[t] = in + ravel({0, axis == 1 ? source : y, axis == 2 ? source : z}, from);
      weights[t] = matrix.weights[entry];
    }
#pragma omp simd
    for (int i = 0; i < length; ++i) {
      float total = keep ? result[i] : 0;
      for (int t = 0; t < taps; ++t) total += weights[t] * sources[t][i];
      result[i] = total;
    }
  }
};

/// The pass along x cannot be vectorised, so it works on the smallest arrays: first on the way up, and last going down.
void resample(const Resampling& matrix, const Stages& stages, const Array<float>& in, const Array<float>& out,
              bool up) {
  const std::array<float*, 4> arrays{in.data(), stages[int(up)].data(), stages[int(!up)].data(), out.data()};
  Int3 extent = matrix.from;
  for (int pass = 0; pass < 3; ++pass) {
    const int axis = up ? pass : 2 - pass;
    const Int3 from = extent;
    extent[axis] = matrix.to()[axis];
    submit(resample_label,
           AxisPass{along(matrix, axis), arrays[pass], arrays[pass + 1], axis, from, extent, up && pass == 2},
           product(extent));
  }
}

#else

Resample task_for(const Resampling& matrix, const Array<float>& in, const Array<float>& out, bool up) {
  return {along(matrix, 0), along(matrix, 1), along(matrix, 2), matrix.from, matrix.to(), in.data(), out.data(), up};
}

void resample(const Resampling& matrix, const Stages& /*stages*/, const Array<float>& in, const Array<float>& out,
              bool up) {
  submit(resample_label, task_for(matrix, in, out, up));
}

#endif

}  // namespace

Stages make_stages(const Int3& fine, const Int3& coarse) {
  if (!device_is_host) return {};
  return {zeros<float>("tuisku::transfer::stage", product({fine[0], fine[1], coarse[2]})),
          zeros<float>("tuisku::transfer::stage", product({fine[0], coarse[1], coarse[2]}))};
}

void interpolate_onto(const Resampling& matrix, const Stages& stages, const Array<float>& coarse,
                      const Array<float>& fine) {
  resample(matrix, stages, coarse, fine, true);
}

void coarsen(const Resampling& matrix, const Stages& stages, const Array<float>& fine, const Array<float>& coarse) {
  resample(matrix, stages, fine, coarse, false);
}

void coarsen_and_sweep(const Resampling& matrix, [[maybe_unused]] const Stages& stages, const Array<float>& fine,
                       const LevelSystem& system, float weight, const Array<float>& x) {
#if TUISKU_CPU_VARIANT
  coarsen(matrix, stages, fine, system.b);
  first_sweep(system, weight, x);
#else
  const Block& block = system.block;
  Resample task = task_for(matrix, fine, system.b, false);
  task.unknown = {block.unknown.low - block.layout.box.low, block.unknown.high - block.layout.box.low};
  task.diagonal = {{block, system.permittivity}, pointer(system.anchors), weight};
  task.swept = x.data();
  submit(resample_label, task);
#endif
}

}  // namespace tuisku
