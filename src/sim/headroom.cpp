#include "src/sim/headroom.hpp"

#include <fmt/format.h>

#include "src/base/failure.hpp"

namespace tuisku {

Headroom::Headroom(const Communicator& comm, const Problem& problem, double spare_bytes, double particles,
                   double movers)
    : comm_(comm) {
  constexpr double bytes_each = 200;  // in the store, and in a mover buffer that is growing
  constexpr double most_growth = 200, never_too_many = 4e6;
  most_own_ = std::min(1e9, particles + movers + spare_bytes / bytes_each);
  nearly_own_ = particles + 0.75 * (most_own_ - particles);
  double per_cell = 0;
  for (const SpeciesSetup& species : problem.species) per_cell += species.nominal_per_cell;
  nearly_in_all_ = std::max(never_too_many, most_growth * per_cell * double(product(problem.mesh.cells)));
  most_in_all_ = (problem.may_thin ? 2 : 1) * nearly_in_all_;
}

bool Headroom::is_nearly_used(double held) const {
  std::array<double, 2> totals{held, double(held > nearly_own_)};
  comm_.sum_each(totals);
  return totals[0] > nearly_in_all_ || totals[1] > 0;
}

double Headroom::require(double held, double coming, std::int64_t step, bool multiply) const {
  std::array<double, 3> totals{held + coming, coming, double(held + coming > most_own_)};
  comm_.sum_each(totals);
  const auto [particles, born, full_ranks] = totals;
  if (full_ranks == 0 && !(multiply && particles > most_in_all_)) return born;
  throw Failure(
      Status::invalid,
      fmt::format(
          "step {}: {} to {:.3g}, {}; {}give the new particles more weight with a higher density or "
          "fewer particles_per_cell",
          step + 1,
          multiply ? "an avalanche is multiplying the particles" : "emission or inflow is raising the particles",
          particles, full_ranks > 0 ? "more than memory would hold" : "over 200 times what particles_per_cell plans",
          multiply ? "check the yields, the gases and the potentials, or " : ""));
}

}  // namespace tuisku
