#include "src/sim/bodies/bodies.hpp"

#include <fmt/format.h>

#include "kernels/particles/store/movers.hpp"
#include "src/base/failure.hpp"
#include "src/deck/validity/wires.hpp"
#include "src/geometry/shapes.hpp"
#include "src/sim/bodies/motion.hpp"
#include "src/sim/bodies/placement.hpp"
#include "src/sim/bodies/points.hpp"
#include "src/sim/bodies/volumes.hpp"

namespace tuisku {
namespace {

void refuse_crossings(const Communicator& comm, const Bodies& bodies, const std::vector<Draft>& drafts,
                      const Problem& problem, DeckErrors& errors) {
  const std::vector<std::string>& names = bodies.set.names;
  const Tree& tree = bodies.tree;
  const Mesh unit_cell = problem.lattice.unit_cell(problem.mesh);
  const auto neighbours = earlier_neighbours(tree, int(names.size() + problem.dielectrics.size()),
                                             crossing_reach * norm(unit_cell.h * unit_cell.active()));
  const auto size = [&](int c) { return std::pair(!drafts[c].wire, drafts[c].survey.samples()); };
  for (int a = 0; a < int(names.size()); ++a) {
    std::string crossing;
    for (const int b : neighbours[a]) {
      const int smaller = size(a) < size(b) ? a : b, other = a + b - smaller;
      const auto x = drafts[smaller].wire ? piercing_point(smaller, other, tree, unit_cell)
                                          : crossing_point(drafts[smaller].samples.near, other, tree, unit_cell);
      if (!x || bodies.circuit.wired_together(a, b)) continue;
      crossing = fmt::format(
          "its surface crosses that of '{0}' near {1}; move them apart, or wire them "
          "together with 'potential: {{relative_to: {0}, bias: 0}}'",
          names[b], describe(*x, problem));
      break;
    }
    if (const std::string first = comm.first_given(crossing); !first.empty())
      errors.add("conductors." + names[a], first);
  }
}

Survey survey_together(const Communicator& comm, const Tree& tree, const Mesh& mesh, std::int64_t most, Detail detail) {
  Survey survey = survey_surface(tree, mesh, most, detail, comm.rank(), comm.size());
  comm.sum_each(survey.by_row);
  survey.points = comm.sum(survey.points);
  return survey;
}

}  // namespace

Bodies make_bodies(const Communicator& comm, const Deck& deck, const Problem& problem, Placing placing) {
  const Mesh unit_cell = problem.lattice.unit_cell(problem.mesh);
  DeckErrors errors = deck.errors;
  Bodies bodies{Circuit(deck.conductors), {}, Tree({})};
  bodies.set.groups = bodies.circuit.groups();
  bodies.set.circuits = bodies.circuit.impedances();
  bodies.set.lattice = problem.lattice;
  bodies.set.options = {problem.solver.symv_precision, deck.solver.reproducible, deck.parallel.weighted_shares};
  const ShapeReader reader(comm, deck);
  std::vector<Patch> all;
  std::vector<Draft> drafts;
  constexpr std::int64_t samples_per_point = 24, most_samples = samples_per_point * most_surface_points;  // 16 to 28
  constexpr std::int64_t samples_to_estimate = samples_per_point * 30'000;
  std::int64_t found = 0;
  for (const ConductorSettings& conductor : deck.conductors) {
    const int index = int(drafts.size());
    const std::string key = "conductors." + conductor.name;
    const auto* stl = std::get_if<shapes::Stl>(&conductor.shape);
    bodies.set.names.push_back(conductor.name);

    auto& [survey, samples, wire] = drafts.emplace_back();
    try {
      std::vector<Patch> patches = reader.patches_of(conductor.shape, &bodies.file_checksums.emplace_back());
      if (const auto* line = std::get_if<shapes::Wire>(&conductor.shape);
          line != nullptr && is_thin(reader.length(line->radius), problem.mesh.longest_edge()))
        wire.emplace(index, reader.place(line->from), reader.place(line->to), reader.length(line->radius), problem);
      if (patches.empty()) throw std::invalid_argument("has no area");
      if (wire && conductor.coating)
        throw std::invalid_argument("is a wire under a cell in radius, which can have no coating");
      for (Patch& patch : patches) patch.conductor = index;
      if (!conductor.fill_inside && !is_sheet(patches)) bodies.solid.push_back(index);
      bodies.bounds.push_back(bounds_of(patches));
      const Tree tree(patches);
      if (wire) {
        survey = {{samples_per_point * wire->points()}, double(wire->points())};
        bodies.wires.push_back(*wire);
      } else {
        if (placing == Placing::unless_large)
          survey = survey_together(comm, tree, unit_cell, most_samples, Detail::rough);
        if (survey.samples() <= samples_to_estimate)
          survey = survey_together(comm, tree, unit_cell, most_samples, Detail::exact);
        else
          bodies.estimated = true;
      }
      found += survey.samples();
      if (found > most_samples)
        throw std::invalid_argument(
            fmt::format("needs more than {} surface points, the limit; use fewer cells, or grow the deck with "
                        "growth.conductors=repeat",
                        most_surface_points));
      if (const std::string fault =
              placement_fault(patches, wire.has_value(), survey, bodies.set.groups[index] >= 0, problem);
          !fault.empty()) {
        errors.add(key, fault);
        continue;
      }
      warn_of_placement(conductor.name, tree, stl != nullptr, problem, bodies.warnings);
      if (!bodies.estimated && !wire) samples = sample_surface(tree, unit_cell, survey, comm.rank(), comm.size());
      for (const Patch& patch : with_images(patches, problem.mesh)) all.push_back(patch);
    } catch (const std::invalid_argument& error) {
      if (stl != nullptr)
        errors.add(key + ".stl.file", fmt::format("'{}' {}", stl->file, error.what()));
      else
        errors.add(key, error.what());
    } catch (const Failure& error) {
      errors.add(stl != nullptr ? key + ".stl.file" : key, error.what());
    }
  }
  add_volumes(reader, deck, problem, all, bodies, errors);
  if (double(wall_count + all.size()) * double(deck.species.size()) > Router::most_surfaces)
    errors.add("conductors",
               fmt::format("their triangles times the species are over {}, the limit", Router::most_surfaces));
  bodies.tree = Tree(std::move(all));
  refuse_crossings(comm, bodies, drafts, problem, errors);
  errors.throw_if_any();
  bodies.motion = motional_potentials(deck, problem, bodies);
  bodies.areas.resize(drafts.size());
  if (bodies.estimated)
    for (const Draft& draft : drafts) bodies.point_counts.push_back(std::int64_t(draft.survey.points));
  else
    place_all(comm, drafts, problem, deck.solver.fits_charge ? SurfaceFit::charge : SurfaceFit::potential, bodies);
  return bodies;
}

}  // namespace tuisku
