#include "src/sim/bodies/volumes.hpp"

#include <fmt/format.h>

#include "src/base/failure.hpp"
#include "src/geometry/shapes.hpp"
#include "src/sim/bodies/placement.hpp"

namespace tuisku {
namespace {

/// The least thickness of its part in the box, in cells.
double thickness_of(const Bounds& bounds, const Mesh& mesh) {
  double least = never;
  for (int a = 0; a < 3; ++a) {
    const double size = mesh.size()[a], low = bounds.low[a], high = bounds.high[a];
    if (mesh.flat(a) ? !(low < size / 2 && high > size / 2) : high <= 0 || low >= size) return 0;
    if (!mesh.flat(a))
      least = std::min(least, (mesh.periodic(a) ? high - low : std::min(high, size) - std::max(low, 0.0)) / mesh.h[a]);
  }
  return least;
}

/// With their periodic images. There are none, and an error, if the shape encloses nothing of the box.
std::vector<Patch> closed_shape(const ShapeReader& reader, const ShapeSettings& shape, const std::string& key,
                                const Problem& problem, std::uint64_t& file_checksum, DeckErrors& errors) {
  try {
    const std::vector<Patch> patches = reader.patches_of(shape, &file_checksum);
    const Bounds bounds = bounds_of(patches);
    if (patches.empty() || is_sheet(patches))
      errors.add(key, "has no inside; give it a thickness along every axis");
    else if (thickness_of(bounds, problem.mesh) == 0)
      errors.add(key, fmt::format("lies outside the box, or misses the middle of a flat axis: it spans {} to {}, and "
                                  "the box {} to {}",
                                  describe(bounds.low, problem), describe(bounds.high, problem), describe({}, problem),
                                  describe(problem.mesh.size(), problem)));
    else
      return with_images(patches, problem.mesh);
  } catch (const Failure& error) {
    errors.add(key + ".stl.file", error.what());
  }
  return {};
}

/// A particle would meet either of the two, by chance.
void refuse_sheets_on(const Tree& dielectric, const std::string& name, const std::vector<Patch>& all,
                      const Bodies& bodies, DeckErrors& errors) {
  int last = -1;
  for (const Patch& patch : all) {
    const int c = patch.conductor;
    if (c == last || c >= int(bodies.bounds.size()) || !is_sheet({patch})) continue;
    const Real3 size = bodies.bounds[c].high - bodies.bounds[c].low;
    const bool is_disc =
        patch.kind == Patch::Kind::disc && !std::binary_search(bodies.solid.begin(), bodies.solid.end(), c);
    const Real3 inside = is_disc ? patch.origin : patch.origin + (1.0 / 3) * (patch.u + patch.v);
    if ((!is_disc && size[0] * size[1] * size[2] > 0) || dielectric.surfaces().clearance(inside, 1) > 1e-6) continue;
    errors.add("conductors." + bodies.set.names[c],
               fmt::format("lies in the surface of '{}'; give it a thickness", name));
    last = c;
  }
}

}  // namespace

void add_volumes(const ShapeReader& reader, const Deck& deck, const Problem& problem, std::vector<Patch>& all,
                 Bodies& bodies, DeckErrors& errors) {
  int number = int(deck.conductors.size());
  for (const DielectricSettings& dielectric : deck.dielectrics) {
    std::vector<Patch> patches = closed_shape(reader, dielectric.shape, "dielectrics." + dielectric.name, problem,
                                              bodies.file_checksums.emplace_back(), errors);
    if (patches.empty()) continue;
    if (const double cells = thickness_of(bounds_of(patches), problem.mesh); cells < 1 - 1e-6)
      add_once(bodies.warnings,
               {"resolution", cells, 1,
                fmt::format("'{}' is {:.3g} cells thick, and under 1 the grid misses the field along it and its "
                            "charge's potential; use more cells, or make it a conductor's coating",
                            dielectric.name, cells)});
    for (Patch& patch : patches) patch.conductor = number;
    refuse_sheets_on(Tree(patches), dielectric.name, all, bodies, errors);
    all.insert(all.end(), patches.begin(), patches.end());
    bodies.solid.push_back(number++);
  }
  for (const VolumeSource& source : deck.volume_sources)
    bodies.regions.emplace_back(closed_shape(reader, source.shape, source.key + ".within", problem,
                                             bodies.file_checksums.emplace_back(), errors));
}

}  // namespace tuisku
