// A run's state on its way from one partition to another, in the hosts' memory. The particles stay on the device, in
// the store that the next Simulation takes over.
#pragma once

#include "src/comm/partition.hpp"
#include "src/io/checkpoint/archive.hpp"

namespace tuisku {

/// It is written, then turned, and then read once. It keeps nothing of the device's, so the old state can be freed
/// before the new one is allocated.
class Handover : public Archive {
 public:
  Handover(const Communicator& comm, Partition from, Partition to)
      : comm_(comm), from_(std::move(from)), to_(std::move(to)) {}

  void turn() { reading_ = true; }

  [[nodiscard]] bool reading() const override { return reading_; }
  bool lists(const std::string& name, int count, const Stretch& own, std::vector<double>& values) override;
  bool nodes(const std::string& name, const Array<double>& field) override;
  bool own(const std::string& /*name*/, const Array<double>& /*values*/) override { return !reading_; }
  void particles(const std::string& /*name*/, const Store& /*store*/, int /*species*/,
                 const std::function<void(const Array<double>&)>& /*admit*/) override {}

 private:
  Communicator comm_;
  Partition from_, to_;
  bool reading_ = false;
  std::map<std::string, std::vector<double>> lists_;
  std::map<std::string, ByRank<double>> nodes_;  ///< this rank's new ones, by their old owners
};

}  // namespace tuisku
