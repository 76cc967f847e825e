// Sums over ranks that run while this rank computes.
#pragma once

#include "src/comm/communicator.hpp"

namespace tuisku {

/// Sums some arrays in place, each over its own ranks, any number of times. They are MPI's from `start` to `finish`.
/// Only `start` waits for the device, and only once.
template <class Real>
class BackgroundSums {
 public:
  void add(const Communicator& comm, const Array<Real>& values) {
    if (comm.size() > 1 && values.size() > 0) sums_.push_back({comm, values});
  }

  void start() const {
    if (sums_.empty()) return;
    for (Sum& sum : sums_) {
      sum.data = sum.staged() ? reinterpret_cast<Real*>(sum.buffer.make_room(sum.bytes())) : sum.values.data();
      if (sum.staged()) sum.buffer.fetch(Device(), sum.values.data(), 0, sum.bytes());
    }
    wait_for_device();
    for (Sum& sum : sums_) sum.request = sum.comm.start_sum(sum.data, int(sum.values.size()));
  }

  void finish() const {
    for (Sum& sum : sums_) {
      sum.comm.wait(sum.request);
      if (sum.staged()) sum.buffer.deliver(Device(), sum.values.data(), 0, sum.bytes());
    }
  }

 private:
  struct Sum {
    Communicator comm;
    Array<Real> values;
    HostBuffer buffer;
    Real* data = nullptr;  ///< where MPI sums them
    MPI_Request request = MPI_REQUEST_NULL;

    /// Even a GPU-aware Open MPI does a non-blocking reduction on the host, so a GPU's array is always staged.
    [[nodiscard]] bool staged() const { return comm.staged() || !device_is_host; }
    [[nodiscard]] std::size_t bytes() const { return values.size() * sizeof(Real); }
  };

  mutable std::vector<Sum> sums_;
};

}  // namespace tuisku
