#include "src/sim/magnets/survey.hpp"

#include <fmt/format.h>

#include "src/base/failure.hpp"
#include "src/deck/validity/scales.hpp"
#include "src/io/files.hpp"
#include "src/io/hdf5/field_file.hpp"
#include "src/sim/bodies/shape_reader.hpp"

namespace tuisku {
namespace {

/// Values that lie in the middles of the file's cells may end half a spacing short.
void require_cover(const FieldMap& map, const Settings& deck) {
  const Real3 edges = Scales(deck).edges;
  Real3 low = deck.grid.origin, high = low + deck.grid.size;
  for (int a = 0; a < 3; ++a)
    if (edges[a] == 0) low[a] = high[a] = (low[a] + high[a]) / 2;
  if (map.is_cylindrical) {
    const double least = Bounds{low, high}.distance({0, 0, low[2]});
    high[0] = std::hypot(std::max(-low[0], high[0]), std::max(-low[1], high[1]));
    low[0] = least;
  }
  for (const FieldMap::Component& own : map.components)
    for (int a = 0; a < 3; ++a)
      if (const double last = own.first[a] + (own.count[a] - 1) * own.spacing[a], margin = 0.501 * own.spacing[a];
          own.count[a] > 1 && (low[a] < own.first[a] - margin || high[a] > last + margin))
        throw std::runtime_error(fmt::format("reaches from {:g} to {:g} along {}, and the box from {:g} to {:g}",
                                             own.first[a], last, (map.is_cylindrical ? "r z" : "xyz")[a], low[a],
                                             high[a]));
}

std::vector<FieldMap> read_maps(const Communicator& comm, const Deck& deck) {
  constexpr std::size_t most_bytes = 500'000'000;
  const SiScale& si = deck.in_si;
  DeckErrors errors = deck.errors;
  std::vector<FieldMap> maps;
  for (const auto& [key, file, record] : deck.magnets.files) {
    try {
      maps.push_back(parse_field_file(read_file(comm, deck.file.parent_path() / file, most_bytes), record, si.length,
                                      si.potential * si.time / (si.length * si.length)));
      require_cover(maps.back(), deck);
    } catch (const Failure& error) {
      errors.add(key, error.what());
    } catch (const std::runtime_error& error) {
      errors.add(key, fmt::format("'{}' {}", file, error.what()));
    }
  }
  errors.throw_if_any();
  return maps;
}

/// A shape that cannot be read is left for the set-up to name.
Tree solids_of(const Communicator& comm, const Deck& deck) {
  const ShapeReader reader(comm, deck);
  std::vector<Patch> all;
  int number = 0;
  const auto add = [&](const ShapeSettings& shape) {
    try {
      for (Patch patch : reader.patches_of(shape)) {
        patch.conductor = number;
        all.push_back(patch);
      }
    } catch (const Failure&) {
      return;
    }
    ++number;
  };
  for (const ConductorSettings& conductor : deck.conductors)
    if (!conductor.fill_inside) add(conductor.shape);
  for (const DielectricSettings& dielectric : deck.dielectrics) add(dielectric.shape);
  return Tree(std::move(all));
}

}  // namespace

// The search takes a lattice of the nodes, and then climbs from the best of those.
AppliedField survey_field(const Communicator& comm, const Deck& deck) {
  constexpr double most_samples = 3e5;
  const Scales scales(deck);
  AppliedField field{deck.magnetic_field, deck.magnets, read_maps(comm, deck), deck.constants().permeability,
                     unit_length(deck) / 2};
  const Tree solids = solids_of(comm, deck);
  Box nodes{};
  Real3 active{};
  for (int a = 0; a < 3; ++a) {
    active[a] = double(scales.edges[a] > 0);
    nodes.high[a] = scales.edges[a] > 0 ? deck.grid.cells[a] + 1 : 1;
  }
  const auto offset = [&](const Int3& node) {
    return to_real(node) * scales.edges + 0.5 * ((Real3{1, 1, 1} - active) * deck.grid.size);
  };
  const auto strength = [&](const Int3& node) { return norm(field.at(deck.grid.origin + offset(node))); };
  const auto is_reached = [&](const Int3& node) {
    // A node on a wall counts with the box's inside.
    const Real3 x = offset(node) + 1e-6 * ((0.5 * deck.grid.size - offset(node)) / deck.grid.size * scales.edges);
    return nodes.contains(node) &&
           !solids.surfaces().any_encloses([](int) { return true; }, (1 / unit_length(deck)) * x, active);
  };

  Int3 best{};
  const auto consider = [&](const Int3& node) {
    if (const double own = strength(node); own > field.strongest && is_reached(node)) {
      field.strongest = own;
      best = node;
    }
  };
  int stride = 1;
  const auto lattice = [&] {
    return Int3{ceil_div(nodes.high[0], stride), ceil_div(nodes.high[1], stride), ceil_div(nodes.high[2], stride)};
  };
  while (double(lattice()[0]) * lattice()[1] * lattice()[2] > most_samples) stride *= 2;
  for_each_index({{}, lattice()}, [&](const Int3& n) { consider(n * Int3{stride, stride, stride}); });
  const Box around{{-1, -1, -1}, {2, 2, 2}};
  for (Int3 from{}; stride > 0; stride /= from == best ? 2 : 1) {
    from = best;
    for_each_index(around, [&](const Int3& step) { consider(from + step * Int3{stride, stride, stride}); });
  }

  field.place = deck.grid.origin + offset(best);
  for_each_index(around, [&](const Int3& step) {
    if (dot(step, step) == 1 && field.strongest > 0 && is_reached(best + step))
      field.steepness = std::max(field.steepness, field.strongest / strength(best + step));
  });
  return field;
}

}  // namespace tuisku
