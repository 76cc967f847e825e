// Copies between arrays over different boxes of one mesh.
#pragma once

#include "kernels/grid/block.hpp"

namespace tuisku {

/// to = scale · from, at the nodes of a box that both layouts hold.
template <class Real>
void copy_box(const Box& box, double scale, const Layout& from_layout, const Array<Real>& from, const Layout& to_layout,
              const Array<float>& to);

}  // namespace tuisku
