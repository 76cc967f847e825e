#include "kernels/device.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

// The two GPU runtimes differ here only in their prefix.
#if defined(KOKKOS_ENABLE_CUDA)
#define TUISKU_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define TUISKU_GPU(name) hip##name
#endif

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

#ifdef TUISKU_GPU
namespace {

struct Gpu {
#if defined(KOKKOS_ENABLE_CUDA)
  int number = Device().cuda_device();
  cudaStream_t stream = Device().cuda_stream();
  cudaDeviceProp properties;
#else
  int number = Device().hip_device();
  hipStream_t stream = Device().hip_stream();
  hipDeviceProp_t properties;
#endif
  std::array<char, 32> bus{};

  Gpu() {
    (void)TUISKU_GPU(GetDeviceProperties)(&properties, number);
    (void)TUISKU_GPU(DeviceGetPCIBusId)(bus.data(), bus.size(), number);
  }
};

const Gpu& gpu() {
  static const Gpu chosen;
  return chosen;
}

std::int64_t peak_bytes = 0;

}  // namespace

std::string device_model() { return gpu().properties.name; }

std::string device_name() { return device_model() + " " + gpu().bus.data(); }

std::string device_runtime() {
  int version = 0;
  (void)TUISKU_GPU(RuntimeGetVersion)(&version);
  const auto part = [&](int unit, int limit) { return std::to_string(version / unit % limit); };
#if defined(KOKKOS_ENABLE_CUDA)
  return "CUDA " + part(1000, 1000) + "." + part(10, 100);
#else
  return "HIP " + part(10'000'000, 100) + "." + part(100'000, 100) + "." + part(1, 100'000);
#endif
}

double device_memory() { return double(gpu().properties.totalGlobalMem); }

bool device_shares_host_memory() { return gpu().properties.integrated != 0; }

void note_device_memory() {
  std::size_t free = 0, total = 0;
  (void)TUISKU_GPU(MemGetInfo)(&free, &total);
  peak_bytes = std::max(peak_bytes, std::int64_t(total - free));
}

std::optional<std::int64_t> peak_device_bytes() { return peak_bytes; }

void forget_peak_device_bytes() { peak_bytes = 0; }

std::shared_ptr<const Device> make_urgent_queue() {
  if (!old_kokkos::has_queues) return std::make_shared<Device>();
  int least = 0, greatest = 0;
  TUISKU_GPU(Stream_t) stream = nullptr;
  (void)TUISKU_GPU(DeviceGetStreamPriorityRange)(&least, &greatest);
  (void)TUISKU_GPU(StreamCreateWithPriority)(&stream, TUISKU_GPU(StreamNonBlocking), greatest);
  return {new Device(stream), [stream](const Device* queue) {
            delete queue;
            (void)TUISKU_GPU(StreamDestroy)(stream);
          }};
}

struct Moment::Event {
  TUISKU_GPU(Event_t) handle = nullptr;

  Event() { (void)TUISKU_GPU(EventCreate)(&handle); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { (void)TUISKU_GPU(EventDestroy)(handle); }
};

void Moment::record() {
  flush_batch();
  if (!event_) event_ = std::make_shared<Event>();
  (void)TUISKU_GPU(EventRecord)(event_->handle, gpu().stream);
}

double Moment::seconds_since(const Moment& earlier) const {
  float milliseconds = 0;
  (void)TUISKU_GPU(EventSynchronize)(event_->handle);
  (void)TUISKU_GPU(EventElapsedTime)(&milliseconds, earlier.event_->handle, event_->handle);
  return 1e-3 * milliseconds;
}

#else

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
