// The Green's function of the discrete Laplacian near a charge.
#pragma once

#include "kernels/portability.hpp"
#include "physics/green.hpp"

namespace tuisku {

struct GreenTable {
  Array<double> values;
  Green green;  ///< points into `values`
};

GreenTable make_green_table(const Mesh& mesh);

}  // namespace tuisku
