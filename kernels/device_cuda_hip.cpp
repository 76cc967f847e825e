// device.hpp under CUDA and HIP.
#include <array>

#include "kernels/device.hpp"

// The two runtimes differ here only in their prefix.
#if defined(KOKKOS_ENABLE_CUDA)
#define TUISKU_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define TUISKU_GPU(name) hip##name
#endif

#ifdef TUISKU_GPU

namespace tuisku {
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

void check_device() {}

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

}  // namespace tuisku

#endif
