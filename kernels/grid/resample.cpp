#include "kernels/grid/resample.hpp"

namespace tuisku {
namespace {

/// Taps is the matrix's width where the compiler should know it, and zero otherwise.
template <int Taps>
struct Pass {
  const int* first;
  const float *weights, *in;
  float* out;
  int taps, axis;
  Int3 from, to;
  bool add;

  /// Elements begin ≤ i < end of one row of the result.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int row, int begin, int end) const {
    const int width = Taps > 0 ? Taps : taps;
    Int3 at{0, row % to[1], row / to[1]};
    float* result = out + std::ptrdiff_t{row} * to[0];
    const bool keep = add;
    if (axis == 0) {
      const float* source = in + ravel(at, from);
      for (int i = begin; i < end; ++i) {
        float total = keep ? result[i] : 0;
        for (int t = 0; t < width; ++t) total += weights[i * width + t] * source[first[i] + t];
        result[i] = total;
      }
      return;
    }
    const float* w = weights + std::ptrdiff_t{at[axis]} * width;
    at[axis] = first[at[axis]];
    const float* source = in + ravel(at, from);
    const std::ptrdiff_t stride = axis == 1 ? from[0] : from[0] * from[1];
#pragma omp simd
    for (int i = begin; i < end; ++i) {
      float total = keep ? result[i] : 0;
      for (int t = 0; t < width; ++t) total += w[t] * source[i + t * stride];
      result[i] = total;
    }
  }
};

template <int Taps>
void launch(const Pass<Taps>& pass) {
  const char* label = "tuisku::multigrid::resample";
  const int length = pass.to[0];
  if constexpr (device_is_host) {
    Kokkos::parallel_for(label, HostRange(0, pass.to[1] * pass.to[2]), [=](int row) { pass(row, 0, length); });
  } else {
    Kokkos::parallel_for(
        label, Range(0, product(pass.to)),
        KOKKOS_LAMBDA(std::int64_t n) { pass(int(n / length), int(n % length), int(n % length) + 1); });
  }
}

}  // namespace

Int3 resample(const Resampling& matrix, int axis, const Int3& extent, const Array<float>& in, const Array<float>& out,
              bool add) {
  Int3 to = extent;
  to[axis] = int(matrix.first.size());
  if (product(to) == 0) return to;
  const auto with_taps = [&](auto taps) {
    launch<decltype(taps)::value>(
        {matrix.first.data(), matrix.weights.data(), in.data(), out.data(), matrix.taps, axis, extent, to, add});
  };
  switch (matrix.taps) {
    case 1: with_taps(std::integral_constant<int, 1>{}); break;
    case 2: with_taps(std::integral_constant<int, 2>{}); break;
    case 3: with_taps(std::integral_constant<int, 3>{}); break;
    case 4: with_taps(std::integral_constant<int, 4>{}); break;
    default: with_taps(std::integral_constant<int, 0>{});
  }
  return to;
}

}  // namespace tuisku
