#include "kernels/grid/reset.hpp"

namespace tuisku {

void select_reset(const Array<double>& density, double least, double share, const Array<double>& mismatch,
                  const Array<double>& reset) {
  launch(
      "tuisku::gauss::select_reset", Range(0, reset.size()),
      KOKKOS_LAMBDA(std::int64_t i) { reset(i) = density(i) < least ? share * mismatch(i) : 0; });
}

}  // namespace tuisku
