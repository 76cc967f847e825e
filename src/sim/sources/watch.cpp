#include "src/sim/sources/watch.hpp"

#include <fmt/format.h>

#include <numeric>

#include "src/deck/validity/scales.hpp"

namespace tuisku {
namespace {

double radius_of_curvature(const ShapeSettings& shape) {
  if (const auto* sphere = std::get_if<shapes::Sphere>(&shape)) return sphere->radius;
  if (const auto* cylinder = std::get_if<shapes::Cylinder>(&shape)) return cylinder->radius;
  if (const auto* wire = std::get_if<shapes::Wire>(&shape)) return wire->radius;
  return HUGE_VAL;
}

}  // namespace

std::optional<Warning> thin_source_warning(const Settings& deck, const Table& rows) {
  constexpr double least_cells = 3, most_share = 0.1;
  for (const SurfaceSource& source : deck.surface_sources) {
    if (source.target < wall_count || rows.rows.empty()) continue;
    const ConductorSettings& conductor = deck.conductors[source.target - wall_count];
    const SpeciesSettings& species = deck.species[source.species];
    const auto total = [&](const char* what) {
      const std::vector<double> values = rows[fmt::format("{}.{}.{}", conductor.name, what, species.name)];
      return std::abs(std::accumulate(values.begin(), values.end(), 0.0));
    };
    const double cells = radius_of_curvature(conductor.shape) / Scales(deck).longest_edge, emitted = total("emitted");
    if (cells >= 0.999 * least_cells || emitted == 0 || total("current") <= most_share * emitted) continue;
    return Warning{
        "resolution", cells, least_cells,
        fmt::format("'{}' takes back {:.0f} % of its '{}'. Its radius is {:.3g} cells, and under {} a current "
                    "that space charge limits is off by up to a fifth; use more cells, or less current",
                    conductor.name, 100 * total("current") / emitted, species.name, cells, least_cells)};
  }
  return std::nullopt;
}

}  // namespace tuisku
