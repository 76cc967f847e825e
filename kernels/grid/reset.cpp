#include "kernels/grid/reset.hpp"

#include "kernels/grid/node_loop.hpp"

namespace tuisku {

void cells_to_nodes(const Block& block, const Array<double>& in_cells, const Array<double>& at_nodes) {
  const std::ptrdiff_t sy = block.layout.stride[1], sz = block.layout.stride[2];
  const double* in = in_cells.data();
  double* out = at_nodes.data();
  for_each_node<double>(
      "tuisku::gauss::cells_to_nodes", block.layout, block.touched, KOKKOS_LAMBDA(std::ptrdiff_t i) {
        double total = 0;
        TUISKU_UNROLL
        for (int n = 0; n < 8; ++n) total += in[i - (n & 1) - (n >> 1 & 1) * sy - (n >> 2) * sz];
        out[i] = total / 8;
      });
}

void reset_charge(const Array<double>& marked, const Array<double>& density, double least,
                  const Array<double>& mismatch, const Array<double>& charge) {
  Kokkos::parallel_for(
      "tuisku::gauss::reset_charge", Range(0, charge.size()), KOKKOS_LAMBDA(std::int64_t i) {
        if (marked(i) != 0 || density(i) < least) charge(i) += mismatch(i);
      });
}

}  // namespace tuisku
