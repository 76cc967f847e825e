// CUDA's runtime and Kokkos' spaces, as far as Tuisku uses them.
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "tests/emulator/device.hpp"

using cudaStream_t = emulator::Stream*;
struct cudaDeviceProp {
  const char* name = "Emulated GPU";
  std::size_t totalGlobalMem = emulator::total_bytes();
  int integrated = int(std::getenv("TUISKU_EMULATED_APU") != nullptr);
};
struct CudaEvent {
  cudaStream_t stream;
  std::chrono::steady_clock::time_point time;
  bool reached;
};
using cudaEvent_t = CudaEvent*;
constexpr unsigned cudaStreamNonBlocking = 1;

inline void cudaGetDeviceProperties(cudaDeviceProp* properties, int) { *properties = {}; }
inline void cudaDeviceGetPCIBusId(char* text, int size, int device) { std::snprintf(text, size, "%d", device); }
inline void cudaRuntimeGetVersion(int* version) { *version = 0; }
inline void cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = emulator::total_bytes();
  *free = *total - emulator::used_bytes();
}
inline void cudaDeviceGetStreamPriorityRange(int* least, int* greatest) { *least = *greatest = 0; }
inline void cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned, int) { *stream = emulator::make_stream(); }
inline void cudaStreamDestroy(cudaStream_t) {}

inline void cudaEventCreate(cudaEvent_t* event) { *event = new CudaEvent{emulator::default_stream(), {}, true}; }
inline void cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const auto reach = [=] { *event = {stream, std::chrono::steady_clock::now(), true}; };
  *event = {stream, {}, false};
  stream->empty() ? reach() : stream->push_back(reach);
}
inline void cudaEventSynchronize(cudaEvent_t event) {
  if (!event->reached) emulator::finish(event->stream);
}
inline void cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (!start->reached || !end->reached) emulator::fail("an event is timed before it is reached");
  *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
}
inline void cudaEventDestroy(cudaEvent_t event) {
  cudaEventSynchronize(event);
  delete event;
}

template <class T>
T __shfl_xor_sync(unsigned, T value, int apart) {  // NOLINT(bugprone-reserved-identifier): CUDA's name
  return T(emulator::shuffle(value, apart));
}

namespace Kokkos {

struct HostSpace {};
struct CudaHostPinnedSpace {};

struct DefaultHostExecutionSpace {
  [[nodiscard]] int concurrency() const { return 1; }
};

class Cuda {
 public:
  static inline int device = 0;

  explicit Cuda(cudaStream_t stream = emulator::default_stream()) : stream_(stream) {}
  static const char* name() { return "Emulated"; }
  [[nodiscard]] int concurrency() const { return 4 * 2048; }
  [[nodiscard]] int cuda_device() const { return device; }
  [[nodiscard]] cudaStream_t cuda_stream() const { return stream_; }
  void fence() const { emulator::finish(stream_); }

 private:
  cudaStream_t stream_;
};
using DefaultExecutionSpace = Cuda;

inline void fence() { emulator::finish_all(); }
inline void memory_fence() {}

inline std::vector<std::function<void()>> finalize_hooks;
inline void push_finalize_hook(std::function<void()> hook) { finalize_hooks.push_back(std::move(hook)); }
inline void finalize() {
  fence();
  for (const auto& hook : finalize_hooks) hook();
}

/// Takes one of eight devices, by the variables that Kokkos 3.4 reads.
inline void initialize(int&, char**) {
  for (const char* name : {"SLURM_LOCALID", "MV2_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"})
    if (const char* rank = std::getenv(name)) Cuda::device = std::stoi(rank) % 8;
}

class Timer {
 public:
  void reset() { *this = {}; }
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace Kokkos
