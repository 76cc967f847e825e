#include "src/sim/bodies/bodies.hpp"

#include <fmt/format.h>

#include "src/base/failure.hpp"
#include "src/comm/memory.hpp"
#include "src/geometry/stl.hpp"
#include "src/geometry/surface_points.hpp"
#include "src/io/checksum.hpp"
#include "src/io/files.hpp"
#include "src/sim/bodies/placement.hpp"

namespace tuisku {
namespace {

/// While the trees are built, a rank holds each patch several times over.
void require_memory_for_patches(const MemoryLimits& memory, double count) {
  memory.require(3 * Tree::bytes_per_patch * count, "use fewer triangles or copies, or fewer ranks on a node");
}

/// Only the root holds the file, and the others get its triangles once those are known to fit.
std::vector<Triangle> read_triangles(const Communicator& comm, const MemoryLimits& memory,
                                     const std::filesystem::path& file) {
  std::vector<Triangle> triangles;
  std::string fault;
  comm.on_root([&] {
    try {
      triangles = parse_stl(read_file(Communicator(MPI_COMM_SELF), file, most_stl_bytes));
    } catch (const std::invalid_argument& error) {
      fault = error.what();
    }
  });
  if (fault = comm.first_given(fault); !fault.empty()) throw std::invalid_argument(fault);
  const std::int64_t count = comm.max(std::int64_t(triangles.size()));
  require_memory_for_patches(memory, double(count));
  triangles.resize(count);
  comm.broadcast_on_host(triangles.data(), triangles.size() * sizeof(Triangle));
  return triangles;
}

/// Throws std::invalid_argument or a Failure for a bad STL file.
std::vector<Patch> patches_of(const Communicator& comm, const MemoryLimits& memory, const Deck& deck,
                              const Json& conductor, const Problem& problem, std::uint64_t& file_checksum) {
  const double scale = 1 / problem.units.length;
  const auto place = [&](const Real3& x) { return scale * (x - problem.origin); };
  const std::string kind =
      *std::find_if(shape_names.begin(), shape_names.end(), [&](const auto& name) { return conductor.contains(name); });
  const Json& shape = conductor[kind];
  const auto vector = [&](const char* key) { return shape[key].get<Real3>(); };
  const double radius = scale * shape.value("radius", 0.0);
  if (kind == "sphere") return sphere_patches(place(vector("center")), radius);
  if (kind == "disc") return disc_patches(place(vector("center")), vector("normal"), radius);
  if (kind == "cylinder") return cylinder_patches(place(vector("from")), place(vector("to")), radius);
  if (kind == "box") return box_patches(place(vector("low")), place(vector("high")));

  std::vector<Triangle> triangles =
      read_triangles(comm, memory, deck.file.parent_path() / shape["file"].get<std::string>());
  // Of the corners and not of the bytes, which a copy between systems may give other line ends.
  file_checksum = checksum("", 0, triangles[0][0].data(), 9 * triangles.size());
  const double factor = shape["scale"];
  const Real3 offset = vector("offset");
  for (Triangle& triangle : triangles)
    for (Real3& corner : triangle) corner = place(factor * corner + offset);
  return triangle_patches(triangles);
}

/// A shape in one plane has no inside.
bool is_sheet(const std::vector<Patch>& patches) {
  const Bounds bounds = bounds_of(patches);
  const Real3 size = bounds.high - bounds.low;
  return patches[0].kind == Patch::Kind::disc || size[0] * size[1] * size[2] == 0;
}

void refuse_crossings(const Communicator& comm, const Bodies& bodies, const std::vector<Survey>& surveys,
                      const std::vector<Samples>& samples, const Problem& problem, DeckErrors& errors) {
  const std::vector<std::string>& names = bodies.set.names;
  const Mesh unit_cell = problem.lattice.unit_cell(problem.mesh);
  const auto neighbours =
      earlier_neighbours(bodies.tree, int(names.size()), crossing_reach * norm(unit_cell.h * unit_cell.active()));
  for (int a = 0; a < int(names.size()); ++a) {
    std::string crossing;
    for (const int b : neighbours[a]) {
      const bool a_is_smaller = surveys[a].samples() < surveys[b].samples();
      const auto x = crossing_point(samples[a_is_smaller ? a : b].near, a_is_smaller ? b : a, bodies.tree, unit_cell);
      if (!x || bodies.circuit.wired_together(a, b)) continue;
      crossing = fmt::format(
          "its surface crosses that of '{0}' near {1}; move them apart, or wire them "
          "together with 'potential: {{relative_to: {0}, bias: 0}}'",
          names[b], describe(*x, problem));
      break;
    }
    if (crossing = comm.first_given(crossing); !crossing.empty()) errors.add("conductors." + names[a], crossing);
  }
}

std::vector<Patch> with_copies(const MemoryLimits& memory, const std::vector<Patch>& patches, const Problem& problem) {
  const Real3 unit_cell = problem.lattice.unit_cell(problem.mesh).size();
  const double count = double(patches.size()) * double(problem.lattice.copies());
  if (count > most_stl_triangles)
    throw std::invalid_argument(
        fmt::format("has more than {} patches or triangles in the whole array, the limit", most_stl_triangles));
  require_memory_for_patches(memory, count);
  return translated(patches, {{}, problem.lattice.count}, unit_cell);
}

Survey survey_together(const Communicator& comm, const Tree& tree, const Mesh& mesh, std::int64_t most, Detail detail) {
  Survey survey = survey_surface(tree, mesh, most, detail, comm.rank(), comm.size());
  comm.sum_each(survey.by_row);
  survey.points = comm.sum(survey.points);
  return survey;
}

/// In the grid's order, a tile of the matrix has its points on few ranks.
std::vector<SurfacePoint> gather_points(const Communicator& comm, const std::vector<SurfacePoint>& own) {
  std::vector<SurfacePoint> points = comm.all_gather(own);
  std::sort(points.begin(), points.end(), [](const SurfacePoint& p, const SurfacePoint& q) {
    return std::tie(p.x[2], p.x[1], p.x[0]) < std::tie(q.x[2], q.x[1], q.x[0]);
  });
  return points;
}

}  // namespace

Bodies make_bodies(const Communicator& comm, Deck deck, const Problem& problem, Placing placing) {
  const Mesh unit_cell = problem.lattice.unit_cell(problem.mesh);
  const Json& conductors = deck.values["conductors"];
  Bodies bodies{Circuit(conductors), {}, Tree({})};
  bodies.set.groups = bodies.circuit.groups();
  bodies.set.lattice = problem.lattice;
  bodies.set.options = {problem.single_precision_symv, deck.values["solver"]["reproducible"],
                        deck.values["parallel"]["shares"] == "weighted"};
  const MemoryLimits memory(comm);
  std::vector<Patch> all;
  std::vector<Samples> samples;
  std::vector<Survey> surveys;
  constexpr std::int64_t samples_per_point = 24, most_samples = samples_per_point * most_surface_points;  // 16 to 28
  std::int64_t found = 0;
  for (const auto& entry : conductors.items()) {
    const int index = int(samples.size());
    const std::string key = "conductors." + entry.key();
    bodies.set.names.push_back(entry.key());

    samples.emplace_back();
    Survey& survey = surveys.emplace_back();
    try {
      std::vector<Patch> patches =
          patches_of(comm, memory, deck, entry.value(), problem, bodies.file_checksums.emplace_back());
      if (patches.empty()) throw std::invalid_argument("has no area");
      for (Patch& patch : patches) patch.conductor = index;
      if (!entry.value()["fill_inside"].get<bool>() && !is_sheet(patches)) bodies.solid.push_back(index);
      bodies.extent.include(bounds_of(patches));
      const Tree tree(patches);
      if (placing == Placing::unless_large)
        survey = survey_together(comm, tree, unit_cell, most_samples, Detail::rough);
      if (survey.samples() > samples_per_point * 30'000)
        bodies.estimated = true;
      else
        survey = survey_together(comm, tree, unit_cell, most_samples, Detail::exact);
      if ((found += survey.samples()) > most_samples)
        throw std::invalid_argument(
            fmt::format("needs more than {} surface points, the limit; use fewer cells, or grow the deck with "
                        "growth.conductors=repeat",
                        most_surface_points));
      if (const std::string fault = placement_fault(patches, survey, bodies.set.groups[index] >= 0, problem);
          !fault.empty()) {
        deck.errors.add(key, fault);
        continue;
      }
      warn_of_placement(entry.key(), tree, entry.value().contains("stl"), problem, bodies.warnings);
      if (!bodies.estimated) samples.back() = sample_surface(tree, unit_cell, survey, comm.rank(), comm.size());
      for (const Patch& patch : with_images(with_copies(memory, patches, problem), problem.mesh)) all.push_back(patch);
    } catch (const std::invalid_argument& error) {
      const Json& conductor = entry.value();
      if (conductor.contains("stl"))
        deck.errors.add(key + ".stl.file",
                        fmt::format("'{}' {}", conductor["stl"]["file"].get<std::string>(), error.what()));
      else
        deck.errors.add(key, error.what());
    } catch (const Failure& error) {
      deck.errors.add(entry.value().contains("stl") ? key + ".stl.file" : key, error.what());
    }
  }
  bodies.tree = Tree(std::move(all));
  refuse_crossings(comm, bodies, surveys, samples, problem, deck.errors);
  deck.errors.throw_if_any();
  const Json& choice = deck.values["solver"]["surface_fit"];
  const SurfaceFit fit =
      choice == "charge" || (choice == "auto" && problem.species.empty()) ? SurfaceFit::charge : SurfaceFit::potential;
  for (int c = 0; c < int(samples.size()); ++c) {
    const std::vector<SurfacePoint> points = bodies.estimated
                                                 ? std::vector<SurfacePoint>()
                                                 : gather_points(comm, place_points(samples[c], unit_cell, c, fit));
    bodies.set.points.insert(bodies.set.points.end(), points.begin(), points.end());
    bodies.point_counts.push_back(bodies.estimated ? std::int64_t(surveys[c].points) : std::int64_t(points.size()));
  }
  return bodies;
}

}  // namespace tuisku
