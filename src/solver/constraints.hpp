// What the walls and the conductors prescribe in a solve, and what the solution then says of them.
//
// Biased walls and floating charges fix a part of the solution. That part is taken out before the solve, and added
// after.
#pragma once

#include "src/solver/conductors/terminals.hpp"
#include "src/solver/field_equation.hpp"
#include "src/solver/field_operator.hpp"

namespace tuisku {

/// Every method that computes is collective.
class Constraints {
 public:
  /// It overwrites `scratch`, an array over the unknowns, and keeps nothing in it between calls.
  Constraints(FieldOperator& a, const ConductorSet& set, const ByWall& wall_potentials, const WallFlags& driven,
              Vector scratch);

  /// How many arrays over the nodes it holds.
  static int vectors(const ByWall& wall_potentials, const WallFlags& driven) {
    return 1 + WallPotentials::vectors(wall_potentials, driven);
  }

  /// Sets b to what is left to solve for, and takes the prescribed part out of the guess.
  void take_out(const Vector& charge, const Electrodes& electrodes, const Vector& b, const Vector& guess);
  /// The norm of the rounding errors that a uniform background has left in that b. It may wait for the device.
  [[nodiscard]] double rounding_in_b() const;
  /// Completes a solution, and queues the conductors' potentials and charges, and the driven walls' charges.
  void put_back(const Vector& charge, const Electrodes& electrodes, const Field& field) const;
  /// Brings those to the host.
  void read(Field& field) const;

  [[nodiscard]] std::size_t conductors() const { return terminals_ ? terminals_->size() : 0; }

 private:
  [[nodiscard]] bool prescribes(const Electrodes& electrodes) const {
    return (walls_.any() && electrodes.walls_biased) || floating_ > 0;
  }
  void queue_conductors(const Electrodes& electrodes, const Field& field) const;
  /// What is left of the first row on the driven walls' nodes.
  void queue_walls(const Vector& charge, const Electrodes& electrodes, const Field& field) const;

  FieldOperator& a_;
  WallPotentials walls_;
  std::optional<Terminals> terminals_;
  int floating_;
  Vector prescribed_, scratch_;
};

}  // namespace tuisku
