// A sum over ranks that runs while this rank computes.
#pragma once

#include "src/comm/communicator.hpp"

namespace tuisku {

/// Sums one array in place, any number of times. The array is MPI's from `start` to `finish`.
template <class Real>
class BackgroundSum {
 public:
  BackgroundSum(Communicator comm, Array<Real> values) : comm_(std::move(comm)), values_(std::move(values)) {}

  void start() const {
    if (comm_.size() == 1 || values_.size() == 0) return;
    Kokkos::fence();
    stage_.resize(comm_.staged() ? values_.size() : 0);
    if (comm_.staged()) Kokkos::deep_copy(HostSpan<Real>(stage_.data(), stage_.size()), values_);
    request_ = comm_.start_sum(comm_.staged() ? stage_.data() : values_.data(), int(values_.size()));
  }

  void finish() const {
    if (request_ == MPI_REQUEST_NULL) return;
    comm_.wait(request_);
    copy_to_device(values_, stage_);
  }

 private:
  Communicator comm_;
  Array<Real> values_;
  mutable std::vector<Real> stage_;
  mutable MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace tuisku
