#include "src/sim/forces/impulses.hpp"

namespace tuisku {

Impulses::Impulses(const Communicator& comm, const Problem& problem, const Bodies& bodies)
    : comm_(comm),
      problem_(problem),
      totals_(ImpulseTally::sums_per_pair * bodies.bounds.size() * problem.species.size()) {
  std::vector<Real3> centres;
  for (const Bounds& bounds : bodies.bounds) centres.push_back(bounds.centre());
  centres_ = to_device("tuisku::forces::centres", centres);
  quanta_ = zeros<std::int64_t>("tuisku::forces::impulses", totals_.size());
}

void Impulses::gather() {
  std::vector<std::int64_t> quanta = to_host(quanta_);
  set_zero(quanta_);
  comm_.sum_each(quanta);
  std::transform(quanta.begin(), quanta.end(), totals_.begin(), totals_.begin(), std::plus<>());
}

// A sped-up species has the mass m/s² and s times the speed, so its flux of momentum is the true one.
void Impulses::observe(std::int64_t steps, Observation& seen) {
  gather();
  const Units& units = problem_.units;
  auto total = totals_.begin();
  for (Observation::Load& load : seen.loads) {
    for (const SpeciesSetup& species : problem_.species) {
      const double momentum = ImpulseTally::quantum * species.particle.mass;
      for (double& force : load.force) force += per_step(units.force() * momentum * double(*total++), steps);
      for (double& torque : load.torque) torque += per_step(units.energy() * momentum * double(*total++), steps);
    }
  }
  std::fill(totals_.begin(), totals_.end(), 0);
}

void Impulses::persist(Archive& archive) {
  gather();
  archive.value("forces.impulses", totals_);
}

}  // namespace tuisku
