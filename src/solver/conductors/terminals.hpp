// Between the conductors' own potentials and charges, and the values at their points.
#pragma once

#include "src/solver/conductors/surface.hpp"

namespace tuisku {

/// Every method is collective, and none waits for the device on one rank.
class Terminals {
 public:
  Terminals(const ConductorSet& set, const Surface& surface);

  [[nodiscard]] std::size_t size() const { return given_.size(); }

  /// at_points += the potentials, which hold for the calls that follow.
  void add_potentials(const std::vector<double>& potentials, const Vector& at_points) const;

  /// A group's potential is not given, and is the mean of what its points are above their biases. `at_points` has
  /// their potentials, and is overwritten.
  void find_potentials(const Vector& at_points, Outlet<double> outlet) const;
  [[nodiscard]] bool has_groups() const { return groups_.size() > 0; }

  /// Of this rank's points.
  void own_charges(const Vector& sigma, Outlet<double> outlet) const { conductors_.own_totals(sigma, outlet); }

 private:
  PointGroups conductors_, groups_;
  SparseMatrix group_of_conductor_;
  Vector given_;
};

}  // namespace tuisku
