#include "src/io/parameter_file.hpp"

#include <fmt/format.h>

#include <random>

#include "kernels/device.hpp"
#include "src/io/files.hpp"
#include "src/io/report/report.hpp"

namespace tuisku {
namespace {

constexpr int file_format = 1;

Json key_of(Tunable kernel, std::int64_t size) {
  return {{"device", device_model()},
          {"backend", Device::name()},
          {"threads", device_is_host ? thread_count() : 0},
          {"kernel", tunable_kernels()[int(kernel)].name},
          {"size", size}};
}

bool has_key(const Json& entry, const Json& key) {
  return std::all_of(key.items().begin(), key.items().end(),
                     [&](const auto& part) { return entry.at(part.key()) == part.value(); });
}

/// By the knobs' names.
Json parameters_json(Tunable kernel, const KernelParameters& parameters) {
  Json json;
  for (const Knob& knob : tunable_kernels()[int(kernel)].knobs) json.emplace(knob.name, parameters[json.size()]);
  return json;
}

/// A knob that the entry lacks, or a value that this release no longer has, takes the default.
KernelParameters parameters_of(Tunable kernel, const Json& values) {
  KernelParameters parameters = default_parameters(kernel);
  const std::vector<Knob>& knobs = tunable_kernels()[int(kernel)].knobs;
  for (std::size_t k = 0; k < knobs.size(); ++k)
    for (const std::int64_t candidate : knobs[k].candidates)
      if (values.value(knobs[k].name, Json()) == candidate) parameters[k] = int(candidate);
  return parameters;
}

struct ParameterFile {
  explicit ParameterFile(const Communicator& comm) {
    const std::filesystem::path path = parameter_file();
    std::error_code absent;
    if (comm.max(int(comm.is_root() && std::filesystem::exists(path, absent))) == 0) return;
    const auto refuse = [&](const std::string& why) {
      return Failure(Status::error, fmt::format("{}: {}; remove it, or set TUISKU_SHAPES to another file or to nothing",
                                                path.string(), why));
    };
    std::string fault;
    try {
      const Json file = Json::parse(read_file(comm, path, 10'000'000));
      if (file.at("format") != file_format) throw refuse("has a format that this release does not know");
      for (const Json& entry : entries = file.at("shapes"))
        for (int k = 0; k < int(tunable_kernels().size()); ++k)
          if (const std::int64_t size = entry.at("size"); has_key(entry, key_of(Tunable(k), size)))
            own.push_back({Tunable(k), size, parameters_of(Tunable(k), entry.at("shape"))});
    } catch (const Json::exception& error) {
      fault = error.what();
    }
    if (fault = comm.first_given(fault); !fault.empty()) throw refuse("is not a file of `tuisku tune` (" + fault + ")");
  }

  Json entries = Json::array();
  std::vector<StoredParameters> own;
};

}  // namespace

std::filesystem::path parameter_file() {
  if (const char* given = std::getenv("TUISKU_SHAPES")) return given;
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0')
    return std::filesystem::path(cache) / "tuisku/shapes.json";
  const char* home = std::getenv("HOME");
  return home != nullptr ? std::filesystem::path(home) / ".cache/tuisku/shapes.json" : "";
}

void load_parameters(const Communicator& comm) { use_parameters(ParameterFile(comm).own); }

void store_parameters(const Communicator& comm, const std::vector<StoredParameters>& choices) {
  comm.on_root([&] {
    const std::filesystem::path file = std::filesystem::absolute(parameter_file());
    std::filesystem::create_directories(file.parent_path());
    const FileLock lock(file.string() + ".lock");
    Json entries = ParameterFile(comm.alone()).entries;
    for (const StoredParameters& stored : choices) {
      Json entry = key_of(stored.kernel, stored.size);
      entries.erase(
          std::remove_if(entries.begin(), entries.end(), [&](const Json& old) { return has_key(old, entry); }),
          entries.end());
      entry["shape"] = parameters_json(stored.kernel, stored.parameters);
      entries.push_back(entry);
    }
    // Under a name of this job's own, so that the file stays whole also where the file system has no locks.
    const std::filesystem::path own = fmt::format("{}.{:08x}", file.string(), std::random_device()());
    replace_file(own, json_text({{"format", file_format}, {"shapes", entries}}));
    std::filesystem::rename(own, file);
  });
}

Json parameters_report() {
  Json json = Json::array();
  for (const auto& [key, choice] : parameters_that_ran())
    json.push_back({{"kernel", tunable_kernels()[int(key.first)].name},
                    {"size", key.second},
                    {"shape", parameters_json(key.first, choice.parameters)},
                    {"source", choice.source}});
  return json;
}

}  // namespace tuisku
