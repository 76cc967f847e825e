// Whether conductors lie where, and at sizes at which, they can be simulated.
#pragma once

#include <optional>

#include "src/base/warning.hpp"
#include "src/geometry/surface_points.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {

/// Why a conductor cannot be simulated, and what to change; empty if it can.
std::string placement_fault(const std::vector<Patch>& patches, bool is_wire, const Survey& survey, bool floats,
                            const Problem& problem);

/// Adds a warning if the box cuts a conductor off, or the grid is too coarse for it or for parts of it, unless the list
/// has one of that name.
void warn_of_placement(const std::string& name, const Tree& shape, bool is_stl, const Problem& problem,
                       Warnings& warnings);

/// How far from a sample `crossing_point` looks, in cells.
inline constexpr double crossing_reach = 0.2;

/// A point where a sampled surface passes through another conductor's, to within the spacing of the samples.
std::optional<Real3> crossing_point(const std::vector<Sample>& samples, int other, const Tree& tree, const Mesh& mesh);

/// The same for a wire's axis.
std::optional<Real3> piercing_point(int wire, int other, const Tree& tree, const Mesh& mesh);

/// A position as the deck would give it.
std::string describe(const Real3& x, const Problem& problem);

}  // namespace tuisku
