// The GPUs of a node, as their vendor's management library shows them.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tuisku {

/// A figure that the library does not give is NaN.
struct GpuHealth {
  double celsius = NAN, megahertz = NAN;
  double corrected = NAN, uncorrected = NAN;  ///< counts of memory errors
};

struct VendorGpu {
  std::string bus;  ///< its PCI address, as 0000:c1:00.0
  std::function<std::optional<double>()> joules;
  std::function<GpuHealth()> health;
};

struct VendorGpus {
  std::string library;  ///< as the report names it
  std::vector<VendorGpu> gpus;
  std::string missing;  ///< why there are none
};

/// These load the library, which a site may lack, by the first of its names that exists.
VendorGpus nvml_gpus(const std::vector<std::string>& library_names = {"libnvidia-ml.so.1"});
VendorGpus amd_smi_gpus(const std::vector<std::string>& library_names = {"libamd_smi.so", "libamd_smi.so.26",
                                                                         "libamd_smi.so.25", "libamd_smi.so.24"});
/// Those of this build's back end.
VendorGpus own_vendors_gpus();

/// Of the GPU whose address ends a device's name. Empty if there is none.
std::function<GpuHealth()> health_of(const VendorGpus& all, const std::string& device);
std::function<GpuHealth()> own_gpus_health();

}  // namespace tuisku
