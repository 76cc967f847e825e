// CUDA and HIP from one source: a block takes a tile, with its field and its chains in shared memory.
#include <algorithm>
#include <stdexcept>

#if defined(__HIPCC__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define SHUFFLE_DOWN(value, by, width) __shfl_down(value, by, width)
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#define SHUFFLE_DOWN(value, by, width) __shfl_down_sync(~0U, value, by, width)
#endif

#include "kernels/models/port.hpp"

namespace tuisku::models {
namespace {

/// A group is a warp, or half a wavefront.
constexpr int threads = 256, group = 32, dot_blocks = 1024;

void check(GPU(Error_t) error) {
  if (error != GPU(Success)) throw std::runtime_error(GPU(GetErrorString)(error));
}

template <class Work>
void launch(void (*kernel)(Work), dim3 blocks, Work work, int block_threads = threads) {
#if defined(__CUDACC__) || defined(__HIPCC__)
  kernel<<<blocks, block_threads>>>(work);
#else
  launch_on_host(kernel, blocks, block_threads, work);  // the tests' stand-in for a GPU
#endif
  check(GPU(GetLastError)());
  check(GPU(DeviceSynchronize)());
}

__device__ std::int64_t thread_index() { return std::int64_t{blockIdx.x} * threads + threadIdx.x; }

__device__ void add_from_group(double* target, double value) {
  for (int by = group / 2; by > 0; by /= 2) value += SHUFFLE_DOWN(value, by, group);
  if (threadIdx.x % group == 0) atomicAdd(target, value);
}

__global__ void copy_kernel(Streams s) {
  if (const std::int64_t i = thread_index(); i < s.size) s.c[i] = s.a[i];
}
__global__ void mul_kernel(Streams s) {
  if (const std::int64_t i = thread_index(); i < s.size) s.c[i] = s.factor * s.a[i];
}
__global__ void add_kernel(Streams s) {
  if (const std::int64_t i = thread_index(); i < s.size) s.c[i] = s.a[i] + s.b[i];
}
__global__ void triad_kernel(Streams s) {
  if (const std::int64_t i = thread_index(); i < s.size) s.c[i] = s.a[i] + s.factor * s.b[i];
}
__global__ void dot_kernel(Streams s) {
  double total = 0;
  for (std::int64_t i = thread_index(); i < s.size; i += gridDim.x * threads) total += s.a[i] * s.b[i];
  add_from_group(s.c, total);
}

/// A group takes whole columns, and each of its threads keeps eight rows' sums in registers.
__global__ void __launch_bounds__(threads) symv_kernel(Symv s) {
  constexpr int own = Symv::edge / group;
  const Symv::Tile tile = s.tile(blockIdx.x);
  const int lane = threadIdx.x % group;
  double x_rows[own], y_rows[own] = {};
  for (int r = 0; r < own; ++r) x_rows[r] = s.x[tile.row + r * group + lane];
  for (int c = threadIdx.x / group; c < Symv::edge; c += threads / group) {
    const double x_column = s.x[tile.column + c];
    double total = 0;
    for (int r = 0; r < own; ++r) {
      const double element = tile.values[c * Symv::edge + r * group + lane];
      total += element * x_rows[r];
      y_rows[r] += element * x_column;
    }
    add_from_group(s.y + tile.column + c, total);
  }
  for (int r = 0; r < own; ++r) atomicAdd(s.y + tile.row + r * group + lane, y_rows[r]);
}

/// A block takes a patch of a plane, so that its threads share what they read.
__global__ void __launch_bounds__(threads) stencil_kernel(Stencil s) {
  const int i = blockIdx.x * group + threadIdx.x % group, j = blockIdx.y * (threads / group) + threadIdx.x / group;
  if (i < s.nodes && j < s.nodes) s.apply(i, j, blockIdx.z);
}

struct Atomics {
  static __device__ int add(int& target, int value) { return atomicAdd(&target, value); }
  static __device__ int swap(int& target, int value) { return atomicExch(&target, value); }
};

__global__ void __launch_bounds__(Push::page) push_kernel(Push p) {
  __shared__ Push::Scratch shared;
  const int tile = blockIdx.x, me = threadIdx.x;
  double own[Push::cell_doubles] = {};
  Particle upcoming = p.get(Push::index(tile, me));
  p.begin(tile, me, shared);
  __syncthreads();
  for (int first = 0; first < Push::per_tile; first += Push::page) {
    const Particle particle = upcoming;
    if (first + Push::page < Push::per_tile) upcoming = p.get(Push::index(tile, first + Push::page + me));
    p.advance<Atomics>(particle, tile, me, shared);
    __syncthreads();
    const int leaving = shared.leaving;
    if (me == 0 && Push::must_send(leaving, first)) shared.first_slot = atomicAdd(p.mover_count, leaving);
    p.drain(me, shared.chains, own);
    __syncthreads();
    if (!Push::must_send(leaving, first)) continue;
    p.send(leaving, tile, me, shared);
    __syncthreads();
  }
  p.store(tile, me, own);
}

__global__ void __launch_bounds__(Push::page) deposit_kernel(Deposition d) {
  __shared__ Chains chains;
  const int tile = blockIdx.x, me = threadIdx.x;
  double own[Deposition::cell_doubles] = {};
  chains.head[me] = Chains::none;
  for (int n = me; n < Deposition::per_tile; n += Deposition::page) {
    __syncthreads();
    d.link<Atomics>(d.get(Deposition::index(tile, n)), me, chains);
    __syncthreads();
    d.drain(me, chains, own);
  }
  d.store(tile, me, own);
}

class Native : public Port {
 public:
  explicit Native(int rank) {
    int devices = 0;
    if (GPU(GetDeviceCount)(&devices) != GPU(Success) || devices == 0) return;
    check(GPU(SetDevice)(rank % devices));
    check(GPU(Malloc)(&total_, sizeof(double)));
  }
  ~Native() override {
    if (total_ != nullptr) (void)GPU(Free)(total_);
  }

  [[nodiscard]] Processor processor() const override { return total_ != nullptr ? Processor::gpu : Processor::absent; }
  double* attach(double* host, std::size_t size) override {
    double* attached = nullptr;
    check(GPU(Malloc)(&attached, size * sizeof(double)));
    check(GPU(Memcpy)(attached, host, size * sizeof(double), GPU(MemcpyHostToDevice)));
    return attached;
  }
  void fetch(double* host, const double* attached, std::size_t size) override {
    check(GPU(Memcpy)(host, attached, size * sizeof(double), GPU(MemcpyDeviceToHost)));
  }
  void detach(double* /*host*/, double* attached, std::size_t /*size*/) override { check(GPU(Free)(attached)); }

  void copy(Streams s) override { launch(copy_kernel, blocks(s), s); }
  void mul(Streams s) override { launch(mul_kernel, blocks(s), s); }
  void add(Streams s) override { launch(add_kernel, blocks(s), s); }
  void triad(Streams s) override { launch(triad_kernel, blocks(s), s); }
  double dot(Streams s) override {
    s.c = total_;
    check(GPU(MemsetAsync)(total_, 0, sizeof(double)));
    launch(dot_kernel, std::min(blocks(s), dot_blocks), s);
    double total = 0;
    fetch(&total, total_, 1);
    return total;
  }
  void symv(Symv s) override {
    check(GPU(MemsetAsync)(s.y, 0, s.order() * sizeof(double)));
    launch(symv_kernel, s.tiles(), s);
  }
  void stencil(Stencil s) override {
    launch(stencil_kernel, dim3(ceil_div(s.nodes, group), ceil_div(s.nodes, threads / group), s.nodes), s);
  }
  void push(Push p) override { launch(push_kernel, p.tiles(), p, Push::page); }
  void deposit(Deposition d) override { launch(deposit_kernel, d.tiles(), d, Push::page); }

 private:
  static int blocks(const Streams& s) { return int(ceil_div<std::int64_t>(s.size, threads)); }

  double* total_ = nullptr;
};

}  // namespace
}  // namespace tuisku::models

tuisku::models::Port* tuisku_open_port(int rank) { return new tuisku::models::Native(rank); }
