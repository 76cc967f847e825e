#include "src/io/report/energy_counters.hpp"

#include <fmt/format.h>

#include <fstream>

#include "kernels/arrays.hpp"

namespace tuisku {
namespace {

template <class T>
std::optional<T> first_word(const std::filesystem::path& file) {
  T value{};
  return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

std::optional<double> joules_in(const std::filesystem::path& file, double unit) {
  const std::optional<double> count = first_word<double>(file);
  return count ? std::optional(unit * *count) : std::nullopt;
}

/// A counter that cannot be read leaves the others of no use, since their sum would be too low.
EnergySource whole_or_none(const std::string& name, const std::vector<EnergyCounter>& counters,
                           const std::string& if_none) {
  for (const EnergyCounter& counter : counters)
    if (!counter.joules()) return {name, {}, "this user cannot read " + counter.id};
  return {name, counters, counters.empty() ? if_none : ""};
}

}  // namespace

// The file has the joules, "J", and then a time.
EnergySource cray_counters(const std::filesystem::path& sysfs) {
  const std::filesystem::path file = sysfs / "cray/pm_counters/energy";
  std::vector<EnergyCounter> counters;
  if (std::error_code absent; std::filesystem::exists(file, absent))
    counters.push_back({file, 0, [file] { return joules_in(file, 1); }});
  return whole_or_none("pm_counters", counters, "no pm_counters");
}

// The zones `core` and `uncore` lie within a package's, `psys` holds the packages', and intel-rapl-mmio repeats them.
EnergySource rapl_counters(const std::filesystem::path& sysfs) {
  std::vector<EnergyCounter> counters;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(sysfs / "class/powercap", absent)) {
    const std::filesystem::path& zone = entry.path();
    const std::string name = first_word<std::string>(zone / "name").value_or("");
    if (zone.filename().string().rfind("intel-rapl:", 0) != 0 || (name != "dram" && name.rfind("package-", 0) != 0))
      continue;
    if (name.find("-die-") != std::string::npos)
      return {"rapl", {}, "RAPL has a zone for each die, and some kernels give each the whole socket's energy"};
    counters.push_back({zone / "energy_uj", joules_in(zone / "max_energy_range_uj", 1e-6).value_or(0),
                        [zone] { return joules_in(zone / "energy_uj", 1e-6); }});
  }
  return whole_or_none("rapl", counters, "no RAPL");
}

EnergySource gpu_counters(const VendorGpus& vendors) {
  std::vector<EnergyCounter> counters;
  for (const VendorGpu& gpu : vendors.gpus)
    counters.push_back({fmt::format("{}'s counter of {}", vendors.library, gpu.bus), 0, gpu.joules, true});
  return whole_or_none(vendors.library, counters, vendors.missing);
}

EnergySource best_energy_source() {
  const char* given = std::getenv("TUISKU_SYSFS");
  const std::filesystem::path sysfs = given != nullptr ? given : "/sys";
  EnergySource node = cray_counters(sysfs);
  if (!node.counters.empty()) return node;

  const EnergySource processors = rapl_counters(sysfs);
  EnergySource source = device_is_host ? processors : gpu_counters(own_vendors_gpus());
  if (source.counters.empty()) {
    source.missing = node.missing + ", and " + source.missing;
  } else if (!device_is_host && !processors.counters.empty()) {
    source.name += "+rapl";
    source.counters.insert(source.counters.end(), processors.counters.begin(), processors.counters.end());
  }
  return source;
}

}  // namespace tuisku
