#include "kernels/grid/gradient.hpp"

namespace tuisku {

void field_at_nodes(const Block& block, int axis, const Array<double>& potential, const Array<double>& field) {
  const Mesh& mesh = block.mesh;
  const Layout layout = block.layout;
  const Box nodes = block.touched;
  const int stride = layout.stride[axis], last = mesh.cells[axis];
  const Int3 along{int(axis == 0), int(axis == 1), int(axis == 2)};
  const bool has_walls = !mesh.periodic(axis);
  const double scale = mesh.inverse_h()[axis];
  const double at_low = mesh.walls[low_wall(axis)] == FieldWall::zero_field ? 0 : scale,
               at_high = mesh.walls[high_wall(axis)] == FieldWall::zero_field ? 0 : scale;
  for_each_piece(
      "tuisku::forces::field_at_nodes", int(nodes.size()), KOKKOS_LAMBDA(int n) {
        const int i = layout(nodes[n]), place = dot(nodes[n], along);
        const bool is_low = has_walls && place == 0, is_high = has_walls && place == last;
        field(i) = (is_low ? at_low : (is_high ? at_high : scale / 2)) *
                   (potential(is_low ? i : i - stride) - potential(is_high ? i : i + stride));
      });
}

}  // namespace tuisku
