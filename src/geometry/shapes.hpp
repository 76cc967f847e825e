// The deck's shapes as patches.
#pragma once

#include <vector>

#include "physics/patch.hpp"

namespace tuisku {

using Triangle = std::array<Real3, 3>;

std::vector<Patch> sphere_patches(const Real3& center, double radius);
std::vector<Patch> disc_patches(const Real3& center, const Real3& normal, double radius);
std::vector<Patch> cylinder_patches(const Real3& from, const Real3& to, double radius);
std::vector<Patch> box_patches(const Real3& low, const Real3& high);
/// Triangles without area are left out.
std::vector<Patch> triangle_patches(const std::vector<Triangle>& triangles);

Bounds bounds_of(const std::vector<Patch>& patches);

}  // namespace tuisku
