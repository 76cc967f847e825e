#include "src/comm/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "kernels/device.hpp"
#include "src/base/failure.hpp"

namespace tuisku {
namespace {

/// What `ulimit -v` and `ulimit -d` leave this process.
double left_by_ulimit() {
  std::array<double, 6> pages{};  // the first is of the address space, and the last of the data
  std::ifstream statm("/proc/self/statm");
  for (double& count : pages) statm >> count;
  double left = HUGE_VAL;
  for (const auto& [resource, used] : {std::pair(RLIMIT_AS, pages.front()), std::pair(RLIMIT_DATA, pages.back())})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      left = std::min(left, double(limit.rlim_cur) - used * double(sysconf(_SC_PAGESIZE)));
  return left;
}

}  // namespace

MemoryLimits::MemoryLimits(const Communicator& comm) : warns_(comm.is_root()) {
  const auto slurm = [](const char* name) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtod(text, nullptr) : 0;
  };
  const double grant =
      0x1p20 * std::max(slurm("SLURM_MEM_PER_NODE"), slurm("SLURM_MEM_PER_CPU") * slurm("SLURM_CPUS_ON_NODE"));
  const double bytes = device_memory(), ranks = comm.ranks_on_device();
  available_ = comm.min(bytes / ranks);
  const double of_grant = grant / comm.node().size();
  granted_ = comm.min(device_shares_host_memory() && grant > 0 ? std::min(of_grant, bytes / ranks) : bytes / ranks);
  const double left = comm.min(device_is_host ? left_by_ulimit() : HUGE_VAL);
  is_by_ulimit_ = left < available_;
  *this = capped(left);
}

MemoryLimits MemoryLimits::capped(double bytes) const {
  MemoryLimits less = *this;
  less.available_ = std::min(available_, bytes);
  less.granted_ = std::min(granted_, bytes);
  return less;
}

void MemoryLimits::require(double bytes, const std::string& advice) const {
  if (bytes > available_)
    throw Failure(Status::error,
                  fmt::format("too little memory: this needs {:.3g} GB per rank, and there is {:.3g} GB{}; {}",
                              bytes / 1e9, available_ / 1e9, is_by_ulimit_ ? " under the shell's ulimit" : "", advice));
  if (bytes > granted_ && warns_)
    fmt::print(stderr, "Warning: this may need {:.3g} GB per rank, and Slurm grants {:.3g} GB; ask for more, or {}\n",
               bytes / 1e9, granted_ / 1e9, advice);
}

}  // namespace tuisku
