// Thinning: every species' weight doubles, and half of the particles in each cell go.
#pragma once

#include <deque>

#include "physics/random.hpp"
#include "src/io/checkpoint/handover.hpp"

namespace tuisku {

/// Leaves half of one cell's particles, or of an odd number one more or less by chance, with the mean velocity and the
/// mean energy of all. The result does not depend on their order.
void thin_cell(std::vector<Particle>& particles, Random random);

/// A run's state on its way to the next weight. It is rare, so the hosts do it.
class Thinning : public Handover {
 public:
  Thinning(const Communicator& comm, const Partition& partition, const Random& random)
      : Handover(comm, partition, partition), cells_(partition.mesh().cells), random_(random) {}

  void particles(const std::string& name, const Store& store, int species,
                 const std::function<void(const Array<double>&)>& admit) override;

 private:
  Int3 cells_;
  Random random_;
  std::map<std::string, std::deque<std::vector<double>>> batches_;  ///< of columns; all ranks have as many
};

}  // namespace tuisku
