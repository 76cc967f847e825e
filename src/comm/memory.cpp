#include "src/comm/memory.hpp"

#include <fmt/format.h>

#include "kernels/device.hpp"
#include "src/base/failure.hpp"

namespace tuisku {

double memory_per_rank(const Communicator& comm) { return comm.min(device_memory() / comm.ranks_on_device()); }

double granted_memory_per_rank(const Communicator& comm) {
  const auto slurm = [](const char* name) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtod(text, nullptr) : 0;
  };
  const double granted =
      0x1p20 * std::max(slurm("SLURM_MEM_PER_NODE"), slurm("SLURM_MEM_PER_CPU") * slurm("SLURM_CPUS_ON_NODE"));
  const double bytes = device_is_host && granted > 0 ? std::min(granted, device_memory()) : device_memory();
  return comm.min(bytes / comm.ranks_on_device());
}

MemoryLimits::MemoryLimits(const Communicator& comm)
    : available_(memory_per_rank(comm)), granted_(granted_memory_per_rank(comm)), warns_(comm.is_root()) {}

void MemoryLimits::require(double bytes, const std::string& advice) const {
  if (bytes > available_)
    throw Failure(Status::error,
                  fmt::format("too little memory: this needs {:.3g} GB per rank, and there is {:.3g} GB; {}",
                              bytes / 1e9, available_ / 1e9, advice));
  if (bytes > granted_ && warns_)
    fmt::print(stderr, "Warning: this may need {:.3g} GB per rank, and Slurm grants {:.3g} GB; ask for more, or {}\n",
               bytes / 1e9, granted_ / 1e9, advice);
}

void require_memory(const Communicator& comm, double bytes, const std::string& advice) {
  MemoryLimits(comm).require(comm.max(bytes), advice);
}

}  // namespace tuisku
