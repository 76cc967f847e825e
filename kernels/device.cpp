#include "kernels/device.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

namespace tuisku {

void share_cores() {
#ifdef KOKKOS_ENABLE_OPENMP
  // This is OpenMP's default; saying so stops Kokkos from warning on every rank.
  setenv("OMP_PROC_BIND", "false", 0);
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  // MPI has not started yet, so the launchers' variables tell how many ranks the node has.
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE"}) {
    if (const char* ranks = std::getenv(name)) {
      const long share = sysconf(_SC_NPROCESSORS_ONLN) / std::max(1L, std::strtol(ranks, nullptr, 10));
      return omp_set_num_threads(std::clamp(int(share), 1, omp_get_max_threads()));
    }
  }
#endif
}

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

namespace {

struct Gpu {
  std::array<char, 32> bus{};
#if defined(KOKKOS_ENABLE_CUDA)
  cudaDeviceProp properties{};
  Gpu() {
    cudaGetDeviceProperties(&properties, Device().cuda_device());
    cudaDeviceGetPCIBusId(bus.data(), bus.size(), Device().cuda_device());
  }
#else
  hipDeviceProp_t properties{};
  Gpu() {
    (void)hipGetDeviceProperties(&properties, Device().hip_device());
    (void)hipDeviceGetPCIBusId(bus.data(), bus.size(), Device().hip_device());
  }
#endif
};

}  // namespace

std::string device_name() {
  const Gpu gpu;
  return std::string(gpu.properties.name) + " " + gpu.bus.data();
}

double device_memory() { return double(Gpu().properties.totalGlobalMem); }

#else

std::string device_name() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);)
    if (line.rfind("model name", 0) == 0) return line.substr(line.find(':') + 2);
  return "CPU";
}

double device_memory() { return double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE)); }

#endif

}  // namespace tuisku
