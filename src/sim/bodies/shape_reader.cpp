#include "src/sim/bodies/shape_reader.hpp"

#include <fmt/format.h>

#include "src/geometry/stl.hpp"
#include "src/io/checkpoint/checksum.hpp"
#include "src/io/files.hpp"

namespace tuisku {
namespace {

std::vector<Triangle> read_stl(const std::filesystem::path& file) {
  try {
    return parse_stl(read_file(Communicator(MPI_COMM_SELF), file, most_stl_bytes));
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("'{}' {}", file.filename().string(), error.what()));
  }
}

}  // namespace

// Only the root holds the file, and the others get its triangles once those are known to fit.
std::vector<Patch> ShapeReader::patches_of_file(const shapes::Stl& stl, std::uint64_t* file_checksum) const {
  std::vector<Triangle> triangles;
  comm_.on_root([&] { triangles = read_stl(folder_ / stl.file); });
  const std::int64_t count = comm_.max(std::int64_t(triangles.size()));
  // While the trees are built, a rank holds each patch several times over.
  memory_.require(3 * Tree::bytes_per_patch * double(count), "use fewer triangles, or fewer ranks on a node");
  triangles.resize(count);
  comm_.broadcast_on_host(triangles.data(), triangles.size() * sizeof(Triangle));
  // Of the corners and not of the bytes, which a copy between systems may give other line ends.
  if (file_checksum != nullptr) *file_checksum = checksum("", 0, triangles[0][0].data(), 9 * triangles.size());
  for (Triangle& triangle : triangles)
    for (Real3& corner : triangle) corner = place(stl.scale * corner + stl.offset);
  return triangle_patches(triangles);
}

std::vector<Patch> ShapeReader::patches_of(const ShapeSettings& shape, std::uint64_t* file_checksum) const {
  if (const auto* s = std::get_if<shapes::Sphere>(&shape)) return sphere_patches(place(s->center), length(s->radius));
  if (const auto* s = std::get_if<shapes::Box>(&shape)) return box_patches(place(s->low), place(s->high));
  if (const auto* s = std::get_if<shapes::Disc>(&shape))
    return disc_patches(place(s->center), s->normal, length(s->radius));
  if (const auto* s = std::get_if<shapes::Cylinder>(&shape))
    return cylinder_patches(place(s->from), place(s->to), length(s->radius));
  if (const auto* s = std::get_if<shapes::Wire>(&shape))
    return cylinder_patches(place(s->from), place(s->to), length(s->radius));
  return patches_of_file(std::get<shapes::Stl>(shape), file_checksum);
}

bool is_sheet(const std::vector<Patch>& patches) {
  const Bounds bounds = bounds_of(patches);
  const Real3 size = bounds.high - bounds.low;
  return patches[0].kind == Patch::Kind::disc || size[0] * size[1] * size[2] == 0;
}

}  // namespace tuisku
