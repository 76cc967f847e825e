// Stands in for NVML and for AMD SMI, with the functions, the structures and the units of their headers. Each reading
// of a counter finds it a step further.
#include <array>
#include <cstdint>

namespace {

std::array<std::uint64_t, 3> readings{};
constexpr int not_supported = 3;

struct NvmlPci {
  char legacy_text[16];
  unsigned domain, bus, device, device_id, subsystem_id;
  char text[32];
};
struct AmdClock {
  std::uint32_t present, least, most;
  std::uint8_t is_locked, is_asleep;
  std::uint32_t reserved[4];
};
struct AmdErrors {
  std::uint64_t correctable, uncorrectable, deferred, reserved[5];
};

int number_of(void* gpu) { return int(static_cast<std::uint64_t*>(gpu) - readings.data()); }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// Three GPUs, of which the last is another job's, and the second has no ECC. A step is 2 J.
int nvmlInit_v2() { return 0; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = 3;
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void** gpu) {
  constexpr int no_permission = 4;
  *gpu = &readings[index];
  return index < 2 ? 0 : no_permission;
}

int nvmlDeviceGetPciInfo_v3(void* gpu, NvmlPci* pci) {
  *pci = {"", 9, 0x1aU + number_of(gpu), 0, 0, 0, ""};
  return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void* gpu, unsigned long long* millijoules) {
  *millijoules = 2000 * ++readings[number_of(gpu)];
  return 0;
}

int nvmlDeviceGetTemperature(void* gpu, int sensor, unsigned* celsius) {
  *celsius = 60 + number_of(gpu);
  return sensor == 0 ? 0 : not_supported;
}

int nvmlDeviceGetClockInfo(void* /*gpu*/, int clock, unsigned* megahertz) {
  *megahertz = clock == 1 ? 1980 : 2619;
  return 0;
}

int nvmlDeviceGetTotalEccErrors(void* gpu, int is_uncorrected, int is_for_life, unsigned long long* count) {
  *count = 100 * is_for_life + (is_uncorrected != 0 ? 1 : 7);
  return number_of(gpu) == 0 ? 0 : not_supported;
}

// One socket, with the two dies of an MI250X. A step is 15.3 J.
int amdsmi_init(std::uint64_t flags) { return flags == 2 ? 0 : not_supported; }

int amdsmi_get_socket_handles(std::uint32_t* count, void** sockets) {
  *count = 1;
  if (sockets != nullptr) *sockets = &readings;
  return 0;
}

int amdsmi_get_processor_handles(void* /*socket*/, std::uint32_t* count, void** gpus) {
  *count = 2;
  for (std::uint32_t n = 0; n < *count && gpus != nullptr; ++n) gpus[n] = &readings[n];
  return 0;
}

int amdsmi_get_gpu_bdf_id(void* gpu, std::uint64_t* id) {
  *id = 0xc100 + 0x500 * number_of(gpu);
  return 0;
}

int amdsmi_get_energy_count(void* gpu, std::uint64_t* ticks, float* microjoules, std::uint64_t* time) {
  *ticks = number_of(gpu) == 0 ? 1'000'000 * ++readings[2] : 0;
  *microjoules = 15.3F;
  *time = 0;
  return 0;
}

int amdsmi_get_temp_metric(void* gpu, int sensor, int metric, std::int64_t* celsius) {
  *celsius = 50 + 20 * sensor + number_of(gpu);
  return metric == 0 ? 0 : not_supported;
}

int amdsmi_get_clock_info(void* /*gpu*/, int clock, AmdClock* info) {
  *info = {1650, 500, 1700, 0, 0, {}};
  return clock == 0 ? 0 : not_supported;
}

int amdsmi_get_gpu_total_ecc_count(void* /*gpu*/, AmdErrors* errors) {
  *errors = {5, 2, 9, {}};
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
