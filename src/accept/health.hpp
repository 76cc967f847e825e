// What a GPU's own sensors say while it is tested.
#pragma once

#include "src/accept/findings.hpp"
#include "src/io/report/vendor_gpus.hpp"

namespace tuisku {

class HealthWatch {
 public:
  /// The function is empty if this rank has no GPU, or the vendor's library does not know it.
  explicit HealthWatch(std::function<GpuHealth()> read = own_gpus_health());

  /// Call it as a load ends, before the clock falls back.
  void sample();
  /// Gives the findings all ranks' figures, and blames a GPU that has had an error which it could not correct.
  /// Collective.
  void report(const Communicator& comm, Findings& findings) const;

 private:
  std::function<GpuHealth()> read_;
  GpuHealth first_, worst_;
};

}  // namespace tuisku
