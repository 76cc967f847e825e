// Choosing the cuts between ranks, so that the slowest rank's step is shortest.
#pragma once

#include "src/comm/domain.hpp"

namespace tuisku {

/// A step's work on a cell, in particles, as `tuisku bench solver` and `tuisku bench particles` give it.
inline constexpr double cell_cost = 12;

/// The most that any rank has. The particles and the solver each wait for their fullest rank, so the two add.
struct Load {
  double particles, cells;

  [[nodiscard]] double cost() const { return particles + cell_cost * cells; }
};

/// Cuts a row of weights into `parts` stretches of at least one, as nearly equal in weight as can be.
std::vector<int> cuts_by_weight(const std::vector<double>& weights, int parts);

/// The particles of all ranks in each layer of cells across each axis.
using Layers = std::array<std::vector<double>, 3>;

/// The cuts that share out the particles, with `evenness` times as many more spread evenly.
Cuts cuts_for(const Layers& layers, const Int3& parts, double evenness);
/// cuts + share (to − from). Each block keeps a cell, as in the next.
Cuts shifted(const Cuts& cuts, const Cuts& from, const Cuts& to, double share);
/// As near to `wanted` as the cuts get if each moves by a multiple of its axis' step.
Cuts by_whole_steps(const Cuts& from, const Cuts& wanted, const Int3& steps);

struct Balance {
  Cuts cuts;
  double evenness;
  Load load;
};

/// Where the particles of all ranks are. Every method but `layers` is collective.
class LoadMap {
 public:
  /// `counts` are the particles in this rank's cells, with x running fastest.
  LoadMap(const Domain& domain, std::vector<double> counts);

  [[nodiscard]] const Layers& layers() const { return layers_; }
  [[nodiscard]] Load of(const Cuts& cuts) const;
  /// Of some cuts from even cells to even particles, those that cost least.
  [[nodiscard]] Balance best() const;

 private:
  /// Of a part of this rank's cells that is not empty.
  [[nodiscard]] double particles_in(const Box& part) const;

  const Domain& domain_;
  Layout layout_;
  std::vector<double> sums_;  ///< a summed-area table
  Layers layers_;
};

}  // namespace tuisku
