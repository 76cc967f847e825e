#include "src/sim/sources/sources.hpp"

#include <fmt/format.h>

#include <map>

#include "src/base/failure.hpp"
#include "src/geometry/shapes.hpp"
#include "src/sim/surfaces/emission.hpp"

namespace tuisku {
namespace {

/// The current is even over the area. A patch has the spots of one cell whose areas are within a fifth of each other.
EmittingSurfaces spread_over_surface(const Domain& domain, const ExposedSurfaces& exposed,
                                     const SurfaceSourceSetup& source) {
  constexpr int sizes = 64;
  std::map<std::uint64_t, std::pair<std::vector<Spot>, double>> by_name;
  double total = 0;
  const Mesh& mesh = domain.mesh();
  exposed.for_each(domain.block().cells, source.target, source.target + 1, [&](const Spot& spot, double area) {
    const int size = wrap(int(std::floor(4 * std::log2(area + 1e-300) + identity_shift)), sizes);
    auto& [spots, own] = by_name[sizes * ravel(cell_of(spot.x), mesh.cells) + size];
    spots.push_back(spot);
    own += area;
    total += area;
  });
  total = domain.comm().sum(total);
  if (total == 0)
    throw Failure(Status::error,
                  fmt::format("{}.from: solids cover all of that surface, so nothing can leave it", source.key));
  EmittingSurfaces found;
  const double flux = source.particles * std::max(0.0, source.current.bounds()[1]) / total;
  for (const auto& [name, patch] : by_name) {
    found.patches.push_back({name, int(found.spots.size()), int(patch.first.size()), source.species,
                             flux * patch.second, source.thermal_speed, source.speed, flux * source.perveance});
    found.spots.insert(found.spots.end(), patch.first.begin(), patch.first.end());
  }
  return found;
}

Box cells_within(const Bounds& bounds, const Block& block) {
  Box cells = block.cells;
  for (int a = 0; a < 3; ++a) {
    const auto clamped = [&](double x) { return int(std::clamp<double>(x, block.cells.low[a], block.cells.high[a])); };
    cells.low[a] = clamped(std::floor(bounds.low[a] / block.mesh.h[a]));
    cells.high[a] = clamped(std::ceil(bounds.high[a] / block.mesh.h[a]));
  }
  return cells;
}

}  // namespace

Injection::Injection(const Domain& domain, const Problem& problem, const Bodies& bodies, Array<int> solid,
                     const Headroom& headroom, SurfaceTally tally)
    : problem_(problem),
      setup_(problem.sources),
      solid_(std::move(solid)),
      headroom_(headroom),
      tally_(std::move(tally)) {
  const ExposedSurfaces exposed(problem, bodies);
  for (const SurfaceSourceSetup& source : setup_.on_surfaces)
    spots_.push_back(with_slots(spread_over_surface(domain, exposed, source), headroom));
  for (const Tree& region : bodies.regions)
    regions_.push_back({to_device("tuisku::sources::tree", region.nodes()),
                        to_device("tuisku::sources::patches", region.patches()),
                        cells_within(bounds_of(region.patches()), domain.block())});
}

// The move runs from the middle of this step to the middle of the next.
void Injection::on_movers(ParticleStep& step) {
  step.count_movers();  // nothing can be made twice
  const double time = double(step.number + 1) * problem_.units.time;
  std::vector<Births> all;
  double slots = 0;
  for (const VolumeSourceSetup& source : setup_.in_volumes) {
    const Region& region = regions_[source.region];
    Population population = source.population;
    population.places = population.places.branch(step.number);
    population.random = population.random.branch(step.number);
    all.push_back({region.cells,
                   {region.nodes.data(), region.patches.data(), int(region.nodes.size())},
                   source.species,
                   population,
                   source.particles * std::max(0.0, source.rate(time))});
    slots += all.back().slots();
  }
  if (!all.empty()) headroom_.require(double(step.store.particles), slots, step.number, false);
  for (const Births& births : all) give_births(births, step.paths, solid_, step.books, newborn_, step.movers);

  for (std::size_t n = 0; n < spots_.size(); ++n)
    if (const Waveform& current = setup_.on_surfaces[n].current; current(time) > 0)
      emit_from_spots(
          {step.paths, step.books, tally_, setup_.random.branch(n).branch(step.number), newborn_, step.movers},
          spots_[n], current(time) / current.bounds()[1], problem_.electric_field);
}

}  // namespace tuisku
