// Stands in for NVML and for ROCm SMI, with the functions and the units of their headers. Each reading of a counter
// finds it a step further.
#include <array>
#include <cstdint>
#include <cstdio>

namespace {

std::array<std::uint64_t, 3> readings{};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// Three GPUs, of which the last is another job's. A step is 2 J.
int nvmlInit_v2() { return 0; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = 3;
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void** device) {
  constexpr int no_permission = 4;
  *device = &readings[index];
  return index < 2 ? 0 : no_permission;
}

int nvmlDeviceGetUUID(void* device, char* uuid, unsigned length) {
  std::snprintf(uuid, length, "GPU-%d", int(static_cast<std::uint64_t*>(device) - readings.data()));
  return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void* device, unsigned long long* millijoules) {
  *millijoules = 2000 * ++*static_cast<std::uint64_t*>(device);
  return 0;
}

// The two dies of one MI250X. A step is 15.3 J.
int rsmi_init(std::uint64_t /*flags*/) { return 0; }

int rsmi_num_monitor_devices(std::uint32_t* count) {
  *count = 2;
  return 0;
}

int rsmi_dev_pci_id_get(std::uint32_t index, std::uint64_t* bus) {
  *bus = 0xc100 + 0x500 * index;
  return 0;
}

int rsmi_dev_energy_count_get(std::uint32_t index, std::uint64_t* ticks, float* microjoules, std::uint64_t* time) {
  *ticks = index == 0 ? 1'000'000 * ++readings[2] : 0;
  *microjoules = 15.3F;
  *time = 0;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
