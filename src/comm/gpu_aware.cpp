#include "src/comm/gpu_aware.hpp"

#include <cstdlib>
#include <numeric>

#include "src/base/failure.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace tuisku {
namespace {

bool library_claims_device_memory() {
  if (device_is_host) return true;
  [[maybe_unused]] const bool cuda = std::string(Device::name()) == "Cuda";
#if defined(CRAY_MPICH_VERSION)
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  if (enabled != nullptr && std::string(enabled) == "1") return true;
#elif defined(MPIX_GPU_SUPPORT_CUDA) && defined(MPIX_GPU_SUPPORT_HIP) && defined(MPIX_GPU_SUPPORT_ZE)
  int supported = 0;
  MPIX_GPU_query_support(cuda ? MPIX_GPU_SUPPORT_CUDA : (device_is_amd ? MPIX_GPU_SUPPORT_HIP : MPIX_GPU_SUPPORT_ZE),
                         &supported);
  if (supported != 0) return true;
#endif
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  if (cuda && MPIX_Query_cuda_support() == 1) return true;
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
  if (device_is_amd && MPIX_Query_rocm_support() == 1) return true;
#endif
  return false;
}

}  // namespace

bool device_buffers_arrive(const Communicator& comm) {
  const int ranks = comm.size(), next = (comm.rank() + 1) % ranks, previous = (comm.rank() + ranks - 1) % ranks;
  bool whole = true;
  for (const std::size_t size : {8, 1 << 15}) {  // libraries send small and large messages in different ways
    const auto pattern = [&](double first, double step) {
      std::vector<double> values(size);
      for (std::size_t n = 0; n < size; ++n) values[n] = first + step * double(n);
      return values;
    };
    const Array<double> out = to_device("tuisku::mpi::trial", pattern(comm.rank(), 1)),
                        in = zeros<double>("tuisku::mpi::trial", size);
    PendingExchange pending;
    comm.start_exchange({{next, 0, out.data(), size * sizeof(double)}},
                        {{previous, 0, in.data(), size * sizeof(double)}}, pending);
    comm.finish_exchange(pending);
    comm.sum_each(out);
    whole = whole && to_host(in) == pattern(previous, 1) && to_host(out) == pattern(ranks * (ranks - 1.0) / 2, ranks);
  }
  return comm.max(int(!whole)) == 0;
}

void choose_transport(const Communicator& comm, std::optional<bool> gpu_aware) {
  comm.set_staged(comm.max(int(!gpu_aware.value_or(library_claims_device_memory()))) == 1);
  if (device_is_host || comm.staged() || comm.size() == 1 || device_buffers_arrive(comm)) return;
  if (gpu_aware)
    throw Failure(Status::error,
                  "parallel.gpu_aware_mpi is true, and this MPI delivers device memory wrongly; set it to false");
  comm.set_staged(true);
}

}  // namespace tuisku
