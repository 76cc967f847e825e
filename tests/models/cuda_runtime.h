// Stands in for CUDA's runtime, so that a host runs the native port's kernels. Blocks run one after another, and a
// block's threads are coroutines that take turns at each barrier or shuffle.
//
// With STAND_IN_ABSENT set there is no device, and with STAND_IN_FAULTY it leaves out the first block of each launch.
#pragma once

#include <ucontext.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#define __global__
#define __device__
#define __shared__ static
#define __launch_bounds__(threads)

struct dim3 {
  dim3(int x = 0, int y = 1, int z = 1) : x(x), y(y), z(z) {}
  int x, y, z;
};
static dim3 gridDim, blockIdx, threadIdx;

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

inline const char* cudaGetErrorString(cudaError_t) { return "out of memory"; }
inline cudaError_t cudaGetDeviceCount(int* count) {
  return *count = std::getenv("STAND_IN_ABSENT") ? 0 : 1, cudaSuccess;
}
inline cudaError_t cudaSetDevice(int) { return cudaSuccess; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaMalloc(double** array, std::size_t bytes) {
  *array = static_cast<double*>(std::malloc(bytes));
  return *array != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}
inline cudaError_t cudaFree(void* array) { return std::free(array), cudaSuccess; }
inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind) {
  return std::memcpy(to, from, bytes), cudaSuccess;
}
inline cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes) {
  return std::memset(to, byte, bytes), cudaSuccess;
}

static ucontext_t scheduler;
static std::vector<ucontext_t> contexts;
static std::function<void()> thread_body;

static void __syncthreads() { swapcontext(&contexts[threadIdx.x], &scheduler); }

static void atomicAdd(double* target, double value) { *target += value; }
static int atomicAdd(int* target, int value) { return std::exchange(*target, *target + value); }
static int atomicExch(int* target, int value) { return std::exchange(*target, value); }

/// Right only where all of a block's threads call it.
static double __shfl_down_sync(unsigned, double value, int by, int width) {
  static double offered[1024];
  offered[threadIdx.x] = value;
  __syncthreads();
  if (threadIdx.x % width + by < width) value = offered[threadIdx.x + by];
  __syncthreads();
  return value;
}

template <class Work>
void launch_on_host(void (*kernel)(Work), dim3 blocks, int threads, Work work) {
  constexpr std::size_t stack_bytes = 1 << 14;
  static std::vector<char> stacks;
  stacks.resize(threads * stack_bytes);
  contexts.resize(threads);
  gridDim = blocks;
  for (int block = std::getenv("STAND_IN_FAULTY") ? 1 : 0; block < blocks.x * blocks.y * blocks.z; ++block) {
    blockIdx = {block % blocks.x, block / blocks.x % blocks.y, block / blocks.x / blocks.y};
    std::vector<bool> done(threads);
    int running = threads;
    thread_body = [&] { kernel(work), done[threadIdx.x] = true, --running; };
    for (int t = 0; t < threads; ++t) {
      getcontext(&contexts[t]);
      contexts[t].uc_stack = {&stacks[t * stack_bytes], 0, stack_bytes};
      contexts[t].uc_link = &scheduler;
      makecontext(
          &contexts[t], [] { thread_body(); }, 0);
    }
    // Last thread first, so that one which reads before a missing barrier finds nothing written yet.
    while (running > 0)
      for (threadIdx.x = threads - 1; threadIdx.x >= 0; --threadIdx.x)
        if (!done[threadIdx.x]) swapcontext(&scheduler, &contexts[threadIdx.x]);
  }
}
