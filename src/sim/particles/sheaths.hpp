// The potential that particles near surfaces move in: the step's own, and its running mean.
#pragma once

#include "kernels/particles/surfaces/sheath.hpp"
#include "src/comm/domain.hpp"
#include "src/io/checkpoint/archive.hpp"
#include "src/sim/particles/wire_fields.hpp"
#include "src/sim/surfaces/faces.hpp"

namespace tuisku {

/// Every method is collective.
class Sheaths {
 public:
  Sheaths(const Domain& domain, const Problem& problem, const Bodies& bodies, const Scene& scene);

  /// On a rank with these cells.
  static double bytes_for(const Problem& problem, const Box& cells);

  /// Takes a step's potential, and those of the conductors and the driven walls.
  void update(const Vector& potential, const Vector& conductor_potentials,
              const std::array<double, wall_count>& drives);
  void persist(Archive& archive);

  /// From the owned nodes to an array in the sheath's layout.
  void spread(const Vector& owned, const Vector& in_sheath) const { halo_.value().fill(owned, in_sheath); }

  [[nodiscard]] const Sheath& view() const { return sheath_; }
  [[nodiscard]] const NearbyFaces& faces() const { return faces_; }
  /// With its copies filled. Empty if there are no sheaths.
  [[nodiscard]] const Vector& mean_potential() const;

 private:
  const Domain& domain_;
  Sheath sheath_;
  NearbyFaces faces_;
  std::optional<WireFields> wires_;
  Array<MotionalPotential> motion_;
  std::array<bool, wall_count> driven_;
  std::array<double, wall_count> mean_drives_{};
  std::optional<Exchange<double>> halo_;
  Vector mean_;
  std::int64_t samples_ = 0;
  double promptness_ = 1;         ///< the weight of the step's own potentials in a barrier, beside their means
  std::vector<double> of_walls_;  ///< their potentials in a barrier
  Vector mean_potentials_;        ///< of the conductors
};

}  // namespace tuisku
