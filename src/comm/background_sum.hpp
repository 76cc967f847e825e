// Sums over ranks that run while this rank computes.
#pragma once

#include "src/comm/communicator.hpp"

namespace tuisku {

/// Sums some arrays in place, each over its own ranks, any number of times. They are MPI's from `start` to `finish`.
/// Only `start` waits for the device, and only once.
///
/// A host starts the sums at once, and must let MPI advance them now and then. For a GPU, `finish` does the whole sum,
/// while the kernels queued since the start run: not every MPI takes device memory in a sum that does not block.
template <class Real>
class BackgroundSums {
 public:
  void add(const Communicator& comm, const Array<Real>& values) {
    if (comm.size() > 1 && values.size() > 0) sums_.push_back({comm, values});
  }

  void start() const {
    if (sums_.empty()) return;
    for (Sum& sum : sums_) {
      sum.data = sum.comm.staged() ? reinterpret_cast<Real*>(sum.buffer.make_room(sum.bytes())) : sum.values.data();
      if (sum.comm.staged()) sum.buffer.fetch(Device(), sum.values.data(), 0, sum.bytes());
    }
    wait_for_device();
    for (Sum& sum : sums_)
      if (device_is_host) sum.request = sum.comm.start_sum(sum.data, int(sum.values.size()));
  }

  void advance() const {
    for (Sum& sum : sums_) Communicator::advance(sum.request);
  }

  void finish() const {
    for (Sum& sum : sums_) {
      device_is_host ? sum.comm.wait(sum.request) : sum.comm.sum_in_place(sum.data, sum.values.size());
      if (sum.comm.staged()) sum.buffer.deliver(Device(), sum.values.data(), 0, sum.bytes());
    }
  }

 private:
  struct Sum {
    Communicator comm;
    Array<Real> values;
    HostBuffer buffer;
    Real* data = nullptr;  ///< where MPI sums them
    MPI_Request request = MPI_REQUEST_NULL;

    [[nodiscard]] std::size_t bytes() const { return values.size() * sizeof(Real); }
  };

  mutable std::vector<Sum> sums_;
};

}  // namespace tuisku
