// Keeps copies of array elements in step with their owners, by a plan that is built once.
// It serves the halos, the transfers between multigrid levels, and the conductors' points.
#pragma once

#include "kernels/grid/indexed.hpp"
#include "src/comm/communicator.hpp"
#include "src/comm/partition.hpp"

namespace tuisku {

template <class Real>
class Exchange {
 public:
  /// Collective. Each rank lists the copies that it holds.
  Exchange(const Communicator& comm, const std::vector<Link>& links);

  /// Sets each copy to its owner's value. The two arrays may be one.
  void fill(const Array<Real>& owners, const Array<Real>& copies) const;
  /// Adds each copy to its owner, in a fixed order.
  void sum(const Array<Real>& copies, const Array<Real>& owners) const;

  [[nodiscard]] const Array<int>& copy_indices() const { return copy_indices_; }

 private:
  Communicator comm_;
  /// One buffer holds what other ranks copy from here, what this rank copies from itself, and what it copies from
  /// others. The owners' side is the first two parts and the copies' side the last two, so local links need no MPI.
  Array<Real> owner_side_, copy_side_;
  Array<int> owner_indices_, copy_indices_;
  SumPlan owner_sums_;
  std::vector<Message> owner_messages_, copy_messages_;
};

}  // namespace tuisku
