#include "src/io/hdf5/openpmd.hpp"

#include <fmt/chrono.h>

#include <set>

#include "src/io/files.hpp"
#include "src/io/report/build_info.hpp"

namespace tuisku {
namespace {

using Reals = std::vector<double>;

const std::vector<std::string> axis_labels{"x", "y", "z"};
const std::string file_pattern = "data_%T.h5";

std::filesystem::path step_file(const std::filesystem::path& directory, std::int64_t step) {
  return directory / "openpmd" / fmt::format("data_{}.h5", step);
}

/// How a particle's record scales with its weighting.
SharedFile::Attributes scaling(double power, bool macro = false) {
  return {{"weightingPower", power}, {"macroWeighted", std::uint32_t{macro}}};
}

}  // namespace

std::vector<std::string> record_names(const std::vector<std::string>& names) {
  const std::set<std::string> wanted(names.begin(), names.end());
  std::set<std::string> given;
  std::map<std::string, int> numbered;  // so that names with one plain form do not each count from the start
  std::vector<std::string> records;
  for (const std::string& name : names) {
    std::string plain = name;
    std::replace_if(
        plain.begin(), plain.end(), [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
    const auto taken = [&](const std::string& record) {
      return given.count(record) > 0 || (record != name && wanted.count(record) > 0);
    };
    std::string record = plain;
    while (taken(record)) record = fmt::format("{}_{}", plain, 2 + numbered[plain]++);
    given.insert(record);
    records.push_back(record);
  }
  return records;
}

OpenPmdFile::OpenPmdFile(const Communicator& comm, const Block& block, const Frame& frame)
    : file_(comm), block_(block), frame_(frame), base_(fmt::format("/data/{}", frame.step)) {
  file_.attributes("/", {{"openPMD", std::string("1.1.0")},
                         {"openPMDextension", std::uint32_t{0}},
                         {"basePath", std::string("/data/%T/")},
                         {"iterationEncoding", std::string("fileBased")},
                         {"iterationFormat", std::string("data_%T")},
                         {"meshesPath", std::string("meshes/")},
                         {"particlesPath", std::string("particles/")},
                         {"software", std::string("Tuisku")},
                         {"softwareVersion", std::string(build_info.version)},
                         {"date", fmt::format("{:%F %T} +0000", fmt::gmtime(std::time(nullptr)))}});
  file_.attributes(base_, {{"time", double(frame.step) * frame.dt}, {"dt", frame.dt}, {"timeUnitSI", 1.0}});
  // Readers take these paths from one file of a series, so every file has both groups.
  for (const char* group : {"/meshes", "/particles"}) file_.attributes(base_ + group, {});
}

std::vector<std::string> OpenPmdFile::describe(const std::string& group, const Record& record, int components) {
  const std::string path = group + "/" + record.name;
  Reals powers(record.dimension.begin(), record.dimension.end());
  powers.resize(7);
  file_.attributes(path, {{"unitDimension", powers}, {"timeOffset", record.steps_later * frame_.dt}});
  file_.attributes(path, record.more);
  std::vector<std::string> paths;
  for (int c = 0; c < components; ++c)
    file_.attributes(paths.emplace_back(components == 1 ? path : path + "/" + axis_labels[c]), {{"unitSI", 1.0}});
  return paths;
}

std::vector<std::string> OpenPmdFile::describe_mesh(const Record& record, int components) {
  file_.attributes(base_ + "/meshes/" + record.name,
                   {{"geometry", std::string("cartesian")},
                    {"dataOrder", std::string("C")},
                    {"axisLabels", axis_labels},
                    {"gridSpacing", Reals(frame_.spacing.begin(), frame_.spacing.end())},
                    {"gridGlobalOffset", Reals(frame_.origin.begin(), frame_.origin.end())},
                    {"gridUnitSI", 1.0}});
  std::vector<std::string> paths = describe(base_ + "/meshes", record, components);
  for (const std::string& path : paths) file_.attributes(path, {{"position", Reals(3)}});
  return paths;
}

void OpenPmdFile::constant(const std::string& path, double value, const Extents& shape) {
  file_.attributes(path, {{"value", value}, {"shape", std::vector<std::uint64_t>(shape.begin(), shape.end())}});
}

void OpenPmdFile::describe_species(const std::string& group, const std::string& name, double weight, const Stretch& own,
                                   const Box& patch) {
  file_.attributes(group, {{"deckName", name}});
  for (const std::string& path : describe(group, {"positionOffset", dimension::length, 0, scaling(0)}, 3))
    constant(path, 0, {own.total});
  constant(describe(group, {"weighting", dimension::none, 0, scaling(1, true)}, 1)[0], weight, {own.total});

  const std::string patches = group + "/particlePatches";
  add_by_rank(file_, describe(patches, {"numParticles"}, 1)[0], std::uint64_t(own.count));
  add_by_rank(file_, describe(patches, {"numParticlesOffset"}, 1)[0], std::uint64_t(own.first));
  const auto offsets = describe(patches, {"offset", dimension::length}, 3),
             extents = describe(patches, {"extent", dimension::length}, 3);
  for (int a = 0; a < 3; ++a) {
    add_by_rank(file_, offsets[a], frame_.origin[a] + patch.low[a] * frame_.spacing[a]);
    add_by_rank(file_, extents[a], patch.extent()[a] * frame_.spacing[a]);
  }
}

void OpenPmdFile::particles(const Kind& kind, const ParticleList& list) {
  const std::string group = base_ + "/particles/" + kind.record;
  const auto x = describe(group, {"position", dimension::length, 0.5, scaling(0)}, 3);
  const auto p = describe(group, {"momentum", dimension::momentum, 0, scaling(1)}, 3);
  const Stretch own = add_particles(file_, {x[0], x[1], x[2], p[0], p[1], p[2]}, list,
                                    {frame_.spacing, kind.mass * kind.velocity * Real3{1, 1, 1}}, {frame_.origin, {}});
  describe_species(group, kind.name, kind.weight, own, block_.cells);
  constant(describe(group, {"charge", dimension::charge, 0, scaling(1)}, 1)[0], kind.charge, {own.total});
  constant(describe(group, {"mass", dimension::mass, 0, scaling(1)}, 1)[0], kind.mass, {own.total});
}

void OpenPmdFile::points(const std::string& record, const std::string& name, const std::vector<Real3>& positions,
                         const std::vector<std::pair<Record, Reals>>& values) {
  const Stretch own = Stretch::in_turn(file_.comm(), std::int64_t(positions.size()));
  const std::string group = base_ + "/particles/" + record;
  describe_species(group, name, 1, own, {{}, block_.mesh.cells});
  const std::vector<std::string> paths = describe(group, {"position", dimension::length}, 3);
  for (int a = 0; a < 3; ++a) {
    Reals column;
    for (const Real3& x : positions) column.push_back(frame_.origin[a] + x[a] * frame_.spacing[a]);
    add_lists(file_, paths[a], 1, own, std::move(column));
  }
  for (const auto& [quantity, column] : values) add_lists(file_, describe(group, quantity, 1)[0], 1, own, column);
}

void OpenPmdFile::write(const std::filesystem::path& directory, bool collective) {
  file_.write(step_file(directory, frame_.step), {collective, false});
  write_file(file_.comm(), directory / "openpmd" / "paraview.pmd", file_pattern + "\n");
}

bool has_openpmd(const Communicator& comm, const std::filesystem::path& directory, std::int64_t step) {
  std::error_code ignored;
  return comm.max(int(comm.is_root() && std::filesystem::exists(step_file(directory, step), ignored))) == 1;
}

void remove_openpmd_after(const Communicator& comm, const std::filesystem::path& directory, std::int64_t step) {
  comm.on_root([&] {
    for (const std::int64_t later : numbered_files(directory / "openpmd", "data_", ".h5"))
      if (later > step) std::filesystem::remove(step_file(directory, later));
  });
}

}  // namespace tuisku
