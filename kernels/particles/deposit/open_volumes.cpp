#include "kernels/particles/deposit/open_volumes.hpp"

#include "kernels/particles/cell_field.hpp"
#include "kernels/particles/surfaces/solids.hpp"

namespace tuisku {
namespace {

/// Tells points outside the solids from those inside. A point that can see the last one of either kind is of that kind,
/// which is far cheaper to find out.
struct Sides {
  const Scene& scene;
  const Array<int>& solid;
  Real3 last_outside{never, 0, 0}, last_inside{never, 0, 0};

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool sees(const Real3& x, const Real3& other) const {
    return other[0] != never && first_contact(scene, x, other - x, 1).surface < 0;
  }
  KOKKOS_INLINE_FUNCTION bool outside(const Real3& x) {
    const bool found = sees(x, last_outside) || (!sees(x, last_inside) && !inside_any(scene, solid, x));
    last_outside = found ? x : last_outside;
    last_inside = found ? last_inside : x;
    return found;
  }
};

/// Along lines through the cell, on which it is exact. They form a Fibonacci lattice, so that no two share a
/// coordinate, and a face that runs along them is placed as finely as their number.
KOKKOS_INLINE_FUNCTION Corners open_part(const Scene& scene, const Array<int>& solid, const Int3& cell) {
  const Mesh& mesh = scene.mesh;
  const Real3 active = mesh.active(), corner = to_real(cell);
  const Real3 along{active[0], (1 - active[0]) * active[1], (1 - active[0]) * (1 - active[1])};
  const Real3 across{along[2], along[0], along[1]}, third{along[1], along[2], along[0]};
  const int lines = mesh.dimensions() > 1 ? 377 : 1, turn = 233;
  Sides sides{scene, solid};
  Corners open{};
  for (int line = 0; line < lines; ++line) {
    const Real3 place = ((line + 0.5) / lines) * across + ((line * turn % lines + 0.5) / lines) * third;
    const Real3 start = place * active + 0.5 * (Real3{1, 1, 1} - active);
    for (double from = 0; from < 1;) {
      const Hit hit = scene.first_hit((corner + start) * mesh.h, along * mesh.h, from + 1e-6, 1);
      const double to = hit.patch != nullptr ? hit.t : 1;
      const Real3 middle = start + (from + to) / 2 * along;
      if (to - from > 1e-6 && sides.outside(corner + middle)) {
        const Corners shapes = corner_shapes(middle);
        TUISKU_UNROLL
        for (int n = 0; n < 8; ++n) open[n] += (to - from) / lines * shapes[n];
      }
      from = to;
    }
  }
  return open;
}

}  // namespace

void add_open_volumes(const Block& block, const Scene& scene, const Array<int>& solid, const Array<double>& volumes) {
  const double radius = norm(block.mesh.h * block.mesh.active()) / 2;
  launch(
      "tuisku::particles::open_volumes", Range(0, block.cells.size()), KOKKOS_LAMBDA(std::int64_t n) {
        const Int3 cell = block.cells[n];
        const Real3 half{0.5, 0.5, 0.5}, centre = to_real(cell) + half;
        Corners open{};
        if (solid.size() > 0 && scene.clearance(centre * scene.mesh.h, radius) < radius)
          open = open_part(scene, solid, cell);
        else if (!inside_any(scene, solid, centre))
          open = corner_shapes(half);
        add_to_corners(pointer(volumes) + block.layout(cell), block.layout, open, 0x1p-40);
      });
}

}  // namespace tuisku
