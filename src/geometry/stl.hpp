// Triangles from an STL file, ASCII or binary.
#pragma once

#include <string>

#include "src/geometry/shapes.hpp"

namespace tuisku {

inline constexpr std::size_t most_stl_triangles = 5'000'000;
inline constexpr std::size_t most_stl_bytes = 1'500'000'000;

/// Normals are ignored. Throws std::invalid_argument, saying what is wrong with the file.
std::vector<Triangle> parse_stl(const std::string& bytes);

}  // namespace tuisku
