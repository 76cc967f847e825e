// Keeps copies of array elements in step with their owners, by a plan that is built once.
// It serves the halos, the transfers between multigrid levels, and the conductors' points.
#pragma once

#include "kernels/grid/indexed.hpp"
#include "src/comm/communicator.hpp"
#include "src/comm/partition.hpp"

namespace tuisku {

/// The two arrays may be one. An exchange with no link to another rank can go in a Batch.
template <class Real>
class Exchange {
 public:
  /// Collective. Each rank lists the copies that it holds.
  Exchange(const Communicator& comm, const std::vector<Link>& links);

  /// Sets each copy to its owner's value.
  void fill(const Array<Real>& owners, const Array<Real>& copies, Batch* batch = nullptr) const {
    start_fill(owners, copies, batch);
    finish_fill(copies);
  }

  /// In between, copies of this rank's own elements are already set.
  void start_fill(const Array<Real>& owners, const Array<Real>& copies, Batch* batch = nullptr) const;
  void finish_fill(const Array<Real>& copies) const;

  /// Adds the copies to their owners in a fixed order or, without `add`, replaces each owner by their sum.
  /// The copies are left zero.
  void sum(const Array<Real>& copies, const Array<Real>& owners, bool add = true, Batch* batch = nullptr) const {
    start_sum(copies);
    finish_sum(copies, owners, add, batch);
  }

  /// In between, the owners and the copies of this rank's own elements may still be written.
  void start_sum(const Array<Real>& copies) const;
  void finish_sum(const Array<Real>& copies, const Array<Real>& owners, bool add = true, Batch* batch = nullptr) const;

 private:
  Communicator comm_;
  Array<Real> lent_, borrowed_;  ///< the buffers of what other ranks copy from here, and of what this rank copies
  Array<int> owners_;            ///< of what is lent, and then of the local copies
  Array<int> local_copies_, remote_copies_;
  SumPlan sums_;
  std::vector<Message> lent_messages_, borrowed_messages_;
  mutable PendingExchange pending_;
};

}  // namespace tuisku
