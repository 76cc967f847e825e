#include "src/io/report/vendor_gpus.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <strings.h>

#include <memory>

#include "kernels/device.hpp"

namespace tuisku {
namespace {

/// A vendor's library, whose functions all return zero for success. It is shut down when the last GPU goes.
class VendorLibrary {
 public:
  VendorLibrary(const std::vector<std::string>& names, const char* shut_down) : shut_down_(shut_down) {
    for (auto name = names.begin(); handle_ == nullptr && name != names.end(); ++name)
      handle_ = dlopen(name->c_str(), RTLD_LAZY);
  }
  VendorLibrary(const VendorLibrary&) = delete;
  VendorLibrary& operator=(const VendorLibrary&) = delete;
  ~VendorLibrary() {
    if (started_) call(shut_down_);
  }

  template <class... Args>
  bool start(const char* function, Args... args) {
    return started_ = call(function, args...);
  }

  template <class... Args>
  bool call(const char* function, Args... args) {
    void* address = handle_ != nullptr ? dlsym(handle_, function) : nullptr;
    return address != nullptr && reinterpret_cast<int (*)(Args...)>(address)(args...) == 0;
  }

  /// The `index`-th T of what a function writes through its last argument, which may be a structure. NaN if it fails.
  template <class T, class... Args>
  double value(int index, const char* function, Args... args) {
    std::array<T, 64> written{};
    return call(function, args..., written.data()) ? double(written[index]) : NAN;
  }

 private:
  void* handle_ = nullptr;
  const char* shut_down_;
  bool started_ = false;
};

std::optional<double> known(double value) { return std::isnan(value) ? std::nullopt : std::optional(value); }

std::string pci_address(std::uint64_t domain, std::uint64_t bus, std::uint64_t device, std::uint64_t function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

/// Both of AMD SMI's lists give their length first, if they are given no room.
template <class... Args>
std::vector<void*> amd_handles(VendorLibrary& smi, const char* function, Args... args) {
  std::uint32_t count = 0;
  smi.call(function, args..., &count, static_cast<void**>(nullptr));
  std::vector<void*> handles(count);
  if (count > 0 && !smi.call(function, args..., &count, handles.data())) handles.clear();
  return handles;
}

}  // namespace

VendorGpus nvml_gpus(const std::vector<std::string>& library_names) {
  const auto nvml = std::make_shared<VendorLibrary>(library_names, "nvmlShutdown");
  VendorGpus found{"nvml", {}, "no NVML"};
  unsigned count = 0;
  if (nvml->start("nvmlInit_v2")) nvml->call("nvmlDeviceGetCount_v2", &count);
  for (unsigned n = 0; n < count; ++n) {
    void* gpu = nullptr;
    std::array<unsigned, 32> pci{};  // a text of 16 bytes, and then the domain, the bus and the device
    if (!nvml->call("nvmlDeviceGetHandleByIndex_v2", n, &gpu)) continue;  // it is another job's
    if (!nvml->call("nvmlDeviceGetPciInfo_v3", gpu, pci.data())) return {"nvml", {}, "NVML cannot tell the GPUs apart"};
    const auto joules = [=] {
      return known(1e-3 * nvml->value<unsigned long long>(0, "nvmlDeviceGetTotalEnergyConsumption", gpu));
    };
    const auto health = [=] {
      constexpr int die = 0, multiprocessors = 1, corrected = 0, uncorrected = 1, since_boot = 0;
      const auto errors = [&](int kind) {
        return nvml->value<unsigned long long>(0, "nvmlDeviceGetTotalEccErrors", gpu, kind, int{since_boot});
      };
      return GpuHealth{nvml->value<unsigned>(0, "nvmlDeviceGetTemperature", gpu, die),
                       nvml->value<unsigned>(0, "nvmlDeviceGetClockInfo", gpu, multiprocessors), errors(corrected),
                       errors(uncorrected)};
    };
    found.gpus.push_back({pci_address(pci[4], pci[5], pci[6], 0), joules, health});
  }
  return found;
}

// The first die of an MI250X counts the energy of both, and the second reads zero.
VendorGpus amd_smi_gpus(const std::vector<std::string>& library_names) {
  constexpr std::uint64_t gpus_only = 2;
  const auto smi = std::make_shared<VendorLibrary>(library_names, "amdsmi_shut_down");
  VendorGpus found{"amd_smi", {}, "no AMD SMI"};
  if (!smi->start("amdsmi_init", gpus_only)) return found;
  for (void* socket : amd_handles(*smi, "amdsmi_get_socket_handles")) {
    for (void* gpu : amd_handles(*smi, "amdsmi_get_processor_handles", socket)) {
      std::uint64_t id = 0;
      if (!smi->call("amdsmi_get_gpu_bdf_id", gpu, &id)) return {"amd_smi", {}, "AMD SMI cannot tell the GPUs apart"};
      const auto joules = [=] {
        std::uint64_t ticks = 0, time = 0;
        float microjoules = 0;
        return known(smi->call("amdsmi_get_energy_count", gpu, &ticks, &microjoules, &time)
                         ? 1e-6 * microjoules * double(ticks)
                         : NAN);
      };
      const auto health = [=] {
        constexpr int hot_spot = 1, present = 0, graphics = 0;
        const auto errors = [&](int kind) {
          return smi->value<std::uint64_t>(kind, "amdsmi_get_gpu_total_ecc_count", gpu);
        };
        return GpuHealth{smi->value<std::int64_t>(0, "amdsmi_get_temp_metric", gpu, hot_spot, present),
                         smi->value<std::uint32_t>(0, "amdsmi_get_clock_info", gpu, graphics), errors(0), errors(1)};
      };
      found.gpus.push_back({pci_address(id >> 32, id >> 8 & 0xff, id >> 3 & 0x1f, id & 7), joules, health});
    }
  }
  return found;
}

VendorGpus own_vendors_gpus() {
  if (device_is_amd) return amd_smi_gpus();
  return std::string(Device::name()) == "Cuda" ? nvml_gpus() : VendorGpus{"", {}, "no library for this kind of GPU"};
}

std::function<GpuHealth()> health_of(const VendorGpus& all, const std::string& device) {
  const std::string bus = device.substr(device.rfind(' ') + 1);
  for (const VendorGpu& gpu : all.gpus)
    if (strcasecmp(gpu.bus.c_str(), bus.c_str()) == 0) return gpu.health;
  return {};
}

std::function<GpuHealth()> own_gpus_health() { return health_of(own_vendors_gpus(), device_name()); }

}  // namespace tuisku
