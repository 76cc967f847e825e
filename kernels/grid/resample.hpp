// Interpolation, restriction and averaging between grids.
#pragma once

#include "kernels/grid/smoother.hpp"

namespace tuisku {

/// A matrix along one axis: output i is Σ_t weights[i·taps + t] · input[sources[i·taps + t]].
struct AxisResampling {
  Array<int> sources;
  Array<float> weights;
  int taps = 1;
};

/// The product of one along each axis, from an array of the extents `from`. A GPU applies it in one pass. A host takes
/// an axis at a time, which vectors can do, through two stages.
struct Resampling {
  std::array<AxisResampling, 3> axes;
  Int3 from{};

  [[nodiscard]] Int3 to() const {
    const auto outputs = [&](int a) { return int(axes[a].sources.size()) / axes[a].taps; };
    return {outputs(0), outputs(1), outputs(2)};
  }
};

using Stages = std::array<Array<float>, 2>;
/// For all resamplings between a fine array and coarse ones of at most these extents. Empty on a GPU.
Stages make_stages(const Int3& fine, const Int3& coarse);

/// fine += matrix · coarse. 9 bytes a fine node.
void interpolate_onto(const Resampling& matrix, const Stages& stages, const Array<float>& coarse,
                      const Array<float>& fine);

/// coarse = matrix · fine. 5 bytes a fine node.
void coarsen(const Resampling& matrix, const Stages& stages, const Array<float>& fine, const Array<float>& coarse);

/// The same onto a level's b, followed by its `first_sweep`.
void coarsen_and_sweep(const Resampling& matrix, const Stages& stages, const Array<float>& fine,
                       const LevelSystem& system, float weight, const Array<float>& x);

}  // namespace tuisku
