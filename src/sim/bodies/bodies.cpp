#include "src/sim/bodies/bodies.hpp"

#include <fmt/format.h>

#include "kernels/particles/store/movers.hpp"
#include "src/base/failure.hpp"
#include "src/comm/memory.hpp"
#include "src/deck/validity/wires.hpp"
#include "src/geometry/stl.hpp"
#include "src/io/checkpoint/checksum.hpp"
#include "src/io/files.hpp"
#include "src/sim/bodies/motion.hpp"
#include "src/sim/bodies/placement.hpp"
#include "src/sim/bodies/points.hpp"

namespace tuisku {
namespace {

/// While the trees are built, a rank holds each patch several times over.
void require_memory_for_patches(const MemoryLimits& memory, double count) {
  memory.require(3 * Tree::bytes_per_patch * count, "use fewer triangles, or fewer ranks on a node");
}

std::vector<Triangle> read_stl(const std::filesystem::path& file) {
  try {
    return parse_stl(read_file(Communicator(MPI_COMM_SELF), file, most_stl_bytes));
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("'{}' {}", file.filename().string(), error.what()));
  }
}

/// Only the root holds the file, and the others get its triangles once those are known to fit.
std::vector<Triangle> read_triangles(const Communicator& comm, const MemoryLimits& memory,
                                     const std::filesystem::path& file) {
  std::vector<Triangle> triangles;
  comm.on_root([&] { triangles = read_stl(file); });
  const std::int64_t count = comm.max(std::int64_t(triangles.size()));
  require_memory_for_patches(memory, double(count));
  triangles.resize(count);
  comm.broadcast_on_host(triangles.data(), triangles.size() * sizeof(Triangle));
  return triangles;
}

/// A shape's patches in the program's units. Throws a Failure for a bad STL file.
struct PatchMaker {
  const Communicator& comm;
  const MemoryLimits& memory;
  const Problem& problem;
  std::filesystem::path folder;  ///< of the deck
  std::uint64_t& file_checksum;
  int conductor;
  std::optional<Wire>& thin_wire;
  double scale = 1 / problem.units.length;

  [[nodiscard]] Real3 place(const Real3& x) const { return scale * (x - problem.origin); }

  using Patches = std::vector<Patch>;
  Patches operator()(const shapes::Sphere& s) const { return sphere_patches(place(s.center), scale * s.radius); }
  Patches operator()(const shapes::Disc& s) const { return disc_patches(place(s.center), s.normal, scale * s.radius); }
  Patches operator()(const shapes::Box& s) const { return box_patches(place(s.low), place(s.high)); }
  Patches operator()(const shapes::Cylinder& s) const {
    return cylinder_patches(place(s.from), place(s.to), scale * s.radius);
  }
  Patches operator()(const shapes::Wire& s) const {
    if (is_thin(scale * s.radius, problem.mesh.longest_edge()))
      thin_wire.emplace(conductor, place(s.from), place(s.to), scale * s.radius, problem);
    return (*this)(shapes::Cylinder{s.from, s.to, s.radius});
  }
  Patches operator()(const shapes::Stl& s) const {
    std::vector<Triangle> triangles = read_triangles(comm, memory, folder / s.file);
    // Of the corners and not of the bytes, which a copy between systems may give other line ends.
    file_checksum = checksum("", 0, triangles[0][0].data(), 9 * triangles.size());
    for (Triangle& triangle : triangles)
      for (Real3& corner : triangle) corner = place(s.scale * corner + s.offset);
    return triangle_patches(triangles);
  }
};

/// A shape in one plane has no inside.
bool is_sheet(const std::vector<Patch>& patches) {
  const Bounds bounds = bounds_of(patches);
  const Real3 size = bounds.high - bounds.low;
  return patches[0].kind == Patch::Kind::disc || size[0] * size[1] * size[2] == 0;
}

void refuse_crossings(const Communicator& comm, const Bodies& bodies, const std::vector<Draft>& drafts,
                      const Problem& problem, DeckErrors& errors) {
  const std::vector<std::string>& names = bodies.set.names;
  const Tree& tree = bodies.tree;
  const Mesh unit_cell = problem.lattice.unit_cell(problem.mesh);
  const auto neighbours =
      earlier_neighbours(tree, int(names.size()), crossing_reach * norm(unit_cell.h * unit_cell.active()));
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
  const MemoryLimits memory(comm);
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
      std::vector<Patch> patches = std::visit(
          PatchMaker{comm, memory, problem, deck.file.parent_path(), bodies.file_checksums.emplace_back(), index, wire},
          conductor.shape);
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
