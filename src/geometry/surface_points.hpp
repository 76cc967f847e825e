// Points on a conductor's true surface, about one cell apart.
#pragma once

#include <functional>
#include <numeric>

#include "physics/green.hpp"
#include "src/geometry/tree.hpp"

namespace tuisku {

/// A small piece of surface. The position is in cell coordinates.
struct Sample {
  Real3 x, normal;
  double area;
  double priority;  ///< random, for choosing among neighbours
};

/// One rank's piece of a surface. Where a point goes depends only on the samples near it, so the ranks' points together
/// are those that one rank would place alone.
struct Samples {
  std::vector<Sample> near;  ///< in the piece and around it
  Bounds own;                ///< the piece, without its high faces

  [[nodiscard]] bool owns(const Real3& x) const {
    return own.distance(x) == 0 && x[0] != own.high[0] && x[1] != own.high[1] && x[2] != own.high[2];
  }
};

/// Rays along the axes, four to a cell's edge, find the surface, so the result depends on the shape alone and not on
/// how it was triangulated. Parts past a wall are left out. A flat axis cuts the shape at the box's middle.
struct Survey {
  std::vector<std::int64_t> by_row;  ///< the samples that each row of rays finds
  double points = 0;                 ///< about how many those make

  [[nodiscard]] std::int64_t samples() const { return std::reduce(by_row.begin(), by_row.end()); }
};

/// Along an axis that has many rows, a rough survey lets one stand for its neighbours. It serves only for its totals.
enum class Detail { rough, exact };

/// One rank's rows, to be summed over the ranks. It stops early once it has more than `most` samples. Throws
/// std::invalid_argument if the rays would be too many.
Survey survey_surface(const Tree& conductor, const Mesh& mesh, std::int64_t most, Detail detail = Detail::exact,
                      int rank = 0, int ranks = 1);

/// Casts only the rows that cross this rank's piece.
Samples sample_surface(const Tree& conductor, const Mesh& mesh, const Survey& survey, int rank = 0, int ranks = 1);

/// The grid rounds off the kink that a potential has at a surface, so it cannot get both of these right: a
/// conductor's charge and far field, or the potential that particles feel as they reach it.
enum class SurfaceFit { charge, potential };

/// Says whether plasma can reach a sample from the side that a normal points to.
using Exposure = std::function<bool(const Sample&, const Real3&)>;

/// Groups samples into compact patches of about one cell, and returns the piece's own. Each point is the sample nearest
/// its patch's centre. exposed_sides(sample) counts the sides of it that plasma can reach. With `is_pressed`, the
/// points get their `outward` areas.
std::vector<SurfacePoint> place_points(const Samples& piece, const Mesh& mesh, int conductor, SurfaceFit fit,
                                       const std::function<int(const Sample&)>& exposed_sides = {},
                                       const Exposure& is_pressed = {});

/// The same for a coated conductor, whose points also get their faces: the exposed areas that are nearest to each.
std::vector<SurfacePoint> place_coated_points(const Samples& piece, const Mesh& mesh, int conductor, SurfaceFit fit,
                                              const Exposure& is_exposed, const Exposure& is_pressed = {});

}  // namespace tuisku
