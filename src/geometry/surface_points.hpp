// Points on a conductor's true surface, about one cell apart.
#pragma once

#include "physics/green.hpp"
#include "src/geometry/tree.hpp"

namespace tuisku {

/// A small piece of surface. The position is in cell coordinates.
struct Sample {
  Real3 x, normal;
  double area;
};

/// Finds the surface by rays along the axes, four to a cell's edge, so the result depends on the shape alone and
/// not on how it was triangulated. Parts past a wall are left out. A flat axis cuts the shape at the box's middle.
/// Stops early once there are more than `limit` samples.
std::vector<Sample> sample_surface(const Tree& conductor, const Mesh& mesh, std::size_t limit);

/// The grid rounds off the kink that a potential has at a surface, so it cannot get both of these right: a
/// conductor's charge and far field, or the potential that particles feel as they reach it.
enum class SurfaceFit { charge, potential };

/// Groups samples into compact patches of about one cell. Each point is the sample nearest its patch's centre.
std::vector<SurfacePoint> place_points(const std::vector<Sample>& samples, const Mesh& mesh, int conductor,
                                       SurfaceFit fit);

}  // namespace tuisku
