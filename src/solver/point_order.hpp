// The order of the surface points in the capacitance matrix.
#pragma once

#include <vector>

#include "physics/green.hpp"

namespace tuisku {

/// For each row of the matrix, its point. Each tile's points lie close together, so the matrix's large entries gather
/// in the tiles on its diagonal.
std::vector<int> compact_order(const std::vector<SurfacePoint>& points, const Mesh& mesh);

}  // namespace tuisku
