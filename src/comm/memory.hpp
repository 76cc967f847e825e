// Refusing work that cannot fit, before any of it is allocated.
#pragma once

#include "src/comm/communicator.hpp"

namespace tuisku {

/// The bytes that every rank can count on: the least share of a device. Collective.
double memory_per_rank(const Communicator& comm);

/// The same, or the share of what Slurm grants of a node, if that is less. Collective.
double granted_memory_per_rank(const Communicator& comm);

/// Both of those. Finding them splits the communicator, so a caller with many sizes to test keeps one of these.
class MemoryLimits {
 public:
  /// Collective.
  explicit MemoryLimits(const Communicator& comm);

  /// As `require_memory`, for bytes that are the same on all ranks. It sends nothing.
  void require(double bytes, const std::string& advice) const;

 private:
  double available_, granted_;
  bool warns_;
};

/// Throws a Failure, which ends with the advice, if some rank could not hold so many bytes. Past Slurm's grant it only
/// warns, since not every site enforces that. Collective.
void require_memory(const Communicator& comm, double bytes, const std::string& advice);

}  // namespace tuisku
