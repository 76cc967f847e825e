#include "src/geometry/stl.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <cstring>
#include <sstream>
#include <stdexcept>

namespace tuisku {
namespace {

constexpr std::size_t header_bytes = 80, first_facet = 84, facet_bytes = 50;

void check_count(std::size_t triangles) {
  if (triangles > most_stl_triangles)
    throw std::invalid_argument(
        fmt::format("has more than {} triangles, the limit; export it with a coarser mesh", most_stl_triangles));
}

std::vector<Triangle> parse_binary(const std::string& bytes) {
  if (bytes.size() < first_facet) throw std::invalid_argument("is cut short inside its header; export it again");
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[header_bytes], sizeof count);
  const std::size_t held = (bytes.size() - first_facet) / facet_bytes;
  if (held < count)
    throw std::invalid_argument(fmt::format(
        "is cut short, or is not STL: it announces {} triangles and holds {}; export it again", count, held));
  check_count(count);
  std::vector<Triangle> triangles(count);
  for (std::size_t n = 0; n < count; ++n) {
    std::array<std::array<float, 3>, 4> facet{};  // the normal, then the corners
    std::memcpy(&facet, &bytes[first_facet + n * facet_bytes], sizeof facet);
    for (int corner = 0; corner < 3; ++corner)
      std::copy(facet[corner + 1].begin(), facet[corner + 1].end(), triangles[n][corner].begin());
  }
  return triangles;
}

std::vector<Triangle> parse_ascii(const std::string& text) {
  std::istringstream in(text);
  if (text.rfind("\xEF\xBB\xBF", 0) == 0) in.ignore(3);  // a byte-order mark
  std::vector<Triangle> triangles;
  std::vector<Real3> corners;
  bool ended = true;
  for (std::string word; in >> word;) {
    const auto is = [&](const char* keyword) { return strcasecmp(word.c_str(), keyword) == 0; };
    if (is("solid") || is("endsolid")) {
      ended = is("endsolid");
      // The solid's name may hold any word, and its line may end in CR alone.
      for (char letter = 0; in.get(letter) && letter != '\n' && letter != '\r';) continue;
    } else if (is("vertex")) {
      ended = false;
      Real3& x = corners.emplace_back();
      if (!(in >> x[0] >> x[1] >> x[2]) && !in.eof())
        throw std::invalid_argument(fmt::format(
            "has a vertex that is not three numbers, in facet {}; decimals take a point", triangles.size() + 1));
    } else if (is("endfacet")) {
      if (corners.size() != 3)
        throw std::invalid_argument(
            fmt::format("has {} vertices in facet {}, not 3", corners.size(), triangles.size() + 1));
      triangles.push_back({corners[0], corners[1], corners[2]});
      corners.clear();
      check_count(triangles.size());
    }
  }
  if (!ended)
    throw std::invalid_argument(
        fmt::format("is cut short: no 'endsolid' follows facet {}; export it again", triangles.size()));
  return triangles;
}

}  // namespace

std::vector<Triangle> parse_stl(const std::string& bytes) {
  // Binary headers often begin with "solid" too. But any triangle count within the limit has a zero byte.
  const bool binary = bytes.substr(0, first_facet).find('\0') != std::string::npos;
  std::vector<Triangle> triangles = binary ? parse_binary(bytes) : parse_ascii(bytes);
  if (triangles.empty()) throw std::invalid_argument("has no triangles; export the body as STL, ASCII or binary");
  for (std::size_t n = 0; n < triangles.size(); ++n)
    for (const Real3& corner : triangles[n])
      if (!std::isfinite(dot(corner, corner)))
        throw std::invalid_argument(fmt::format("has a coordinate that is not a number, in facet {}", n + 1));
  return triangles;
}

}  // namespace tuisku
