// The hardware's counters of the energy that a node has used. docs/output.md says what each covers.
#pragma once

#include <filesystem>

#include "src/io/report/vendor_gpus.hpp"

namespace tuisku {

struct EnergyCounter {
  std::string id;  ///< the same for all of a node's ranks that see this counter
  double range;    ///< the joules at which it wraps around, or zero if it never does
  std::function<std::optional<double>()> joules;
  bool must_advance = false;  ///< by itself, unless it reads zero
};

struct EnergySource {
  std::string name;
  std::vector<EnergyCounter> counters;
  std::string missing;  ///< why there are none
};

/// These take the folder at which sysfs is mounted.
EnergySource cray_counters(const std::filesystem::path& sysfs);
EnergySource rapl_counters(const std::filesystem::path& sysfs);

EnergySource gpu_counters(const VendorGpus& vendors);

/// Cray's counter, which covers a whole node; or else those of the GPUs and the processors. A run on GPUs has no source
/// without theirs.
EnergySource best_energy_source();

}  // namespace tuisku
