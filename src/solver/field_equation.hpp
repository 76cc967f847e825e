// What a field solve is given, and what it finds.
#pragma once

#include "kernels/grid/stencil.hpp"
#include "src/solver/wall_potentials.hpp"

namespace tuisku {

/// What is held fixed in one solve.
struct Electrodes {
  bool walls_biased = true;            ///< false puts zero on every wall of fixed potential
  std::vector<double> potentials;      ///< per conductor; in a floating group, the bias from the group's potential
  std::vector<double> charges{};       ///< per group; for one behind an impedance, the Q of impedances.hpp
  std::vector<double> elastances{};    ///< per group that is behind an impedance
  ByWall drives{};                     ///< of the driven walls
  std::vector<Vector> offsets{};       ///< at the points: what coatings and a uniform field add to those potentials
  std::vector<Vector> held_charges{};  ///< at the owned nodes: what far walls and dielectrics add

  /// With no potentials or charges. The impedances stay.
  [[nodiscard]] Electrodes grounded() const {
    return {false, std::vector<double>(potentials.size()), std::vector<double>(charges.size()), elastances};
  }
};

/// A solution, which is also the next solve's first guess.
struct Field {
  Vector unknowns;   ///< φ, then the σ owned by this rank
  Vector potential;  ///< the first part of `unknowns`, with its copies filled
  /// What a solve has queued of the three below, until `FieldSolver::read` fills them in.
  Sums queued_potentials, queued_charges;
  std::vector<double> conductor_potentials{}, conductor_charges{};
  ByWall wall_charges{};  ///< of the driven walls
};

struct FieldEquation {
  Vector charge;  ///< b, summed onto the owners
  Electrodes electrodes;
  const Response* response = nullptr;  ///< M; none in a vacuum
  double weight = 0;
  std::optional<Vector> screening{};  ///< D, at the owned nodes
  bool has_new_response = true;       ///< false if M and its weight are those of the solve before
};

}  // namespace tuisku
