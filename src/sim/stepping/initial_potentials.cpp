#include "src/sim/stepping/initial_potentials.hpp"

#include <algorithm>
#include <cmath>

#include "src/base/failure.hpp"
#include "src/solver/matrix/dense_solve.hpp"

namespace tuisku {

// Newton's method, which needs more than one round only beside Boltzmann species. In the program's units, a potential
// has the size of the charge that it would put on a point.
std::vector<double> initial_charges(const std::vector<std::optional<double>>& wanted, const std::vector<int>& groups,
                                    int group_count, const PotentialsOf& potentials_of, double volts,
                                    double tolerance) {
  constexpr int most_rounds = 40;
  std::vector<int> held;
  for (int c = 0; c < int(wanted.size()); ++c)
    if (wanted[c]) held.push_back(c);
  std::vector<double> charges(group_count);
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<double> now = potentials_of(charges);
    std::vector<double> misses, elastances;
    double worst = 0;
    for (const double potential : now) volts = std::max(volts, std::abs(potential));
    for (const int c : held) {
      misses.push_back(wanted[c].value() - now[c]);
      worst = std::max(worst, std::abs(misses.back()));
    }
    if (worst <= tolerance * volts) return charges;
    for (std::size_t n = 0; n < held.size(); ++n) {
      std::vector<double> more = charges;
      const double step =
          std::copysign(std::max(std::max(volts, worst), 0.05 * std::abs(charges[groups[held[n]]])), misses[n]);
      more[groups[held[n]]] += step;
      const std::vector<double> then = potentials_of(more);
      for (const int c : held) elastances.push_back((then[c] - now[c]) / step);
    }
    solve_dense(elastances, int(held.size()), int(held.size()), misses);
    for (std::size_t n = 0; n < held.size(); ++n) charges[groups[held[n]]] += misses[n];
  }
  throw Failure(Status::error, "no charges give the conductors their 'initial' potentials; give a wall a potential");
}

}  // namespace tuisku
