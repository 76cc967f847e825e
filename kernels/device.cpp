#include "kernels/device.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace tuisku {
namespace {

/// The first of the launchers' variables that is set. Before MPI starts, only they tell of the node's other ranks.
const char* first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names)
    if (const char* value = std::getenv(name)) return value;
  return nullptr;
}

/// Unless the user has set a thread count, keeps the ranks of a node from each taking all its cores.
void share_cores() {
#ifdef KOKKOS_ENABLE_OPENMP
  // This is OpenMP's default; saying so stops Kokkos from warning on every rank.
  setenv("OMP_PROC_BIND", "false", 0);
  const char* ranks =
      first_variable({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"});
  const long sharers = ranks != nullptr ? std::max(1L, std::strtol(ranks, nullptr, 10)) : 1;
  if (std::getenv("OMP_NUM_THREADS") == nullptr)
    omp_set_num_threads(std::clamp(int(sysconf(_SC_NPROCESSORS_ONLN) / sharers), 1, omp_get_max_threads()));
#endif
}

}  // namespace

void start_device(int& argc, char** argv) {
  share_cores();
  // Kokkos answers --help with all its own options, ahead of the program's. It still answers --kokkos-help.
  static std::string short_help = "-h";
  std::replace_if(
      argv + 1, argv + argc, [](const char* word) { return word == std::string("--help"); }, short_help.data());
  old_kokkos::initialize(argc, argv, first_variable({"MPI_LOCALRANKID", "PALS_LOCAL_RANKID"}));
}

#if TUISKU_CPU_VARIANT

void check_device() {}

std::string device_model() { return processor_model(); }

std::string device_name() { return device_model(); }

std::string device_runtime() {
#ifdef KOKKOS_ENABLE_OPENMP
  return "OpenMP " + std::to_string(_OPENMP);
#else
  return Device::name();
#endif
}

double device_memory() { return double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE)); }

bool device_shares_host_memory() { return true; }

void note_device_memory() {}

std::optional<std::int64_t> peak_device_bytes() { return std::nullopt; }

void forget_peak_device_bytes() {}

std::shared_ptr<const Device> make_urgent_queue() { return std::make_shared<Device>(); }

void Moment::record() { time_ = std::chrono::steady_clock::now(); }

double Moment::seconds_since(const Moment& earlier) const {
  return std::chrono::duration<double>(time_ - earlier.time_).count();
}

#endif

std::string processor_model() {
  std::ifstream cpus("/proc/cpuinfo");
  std::string line;
  while (std::getline(cpus, line) && line.rfind("model name", 0) != 0) continue;
  return cpus ? line.substr(line.find(':') + 2) : "CPU";
}

}  // namespace tuisku
