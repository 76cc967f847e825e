// The charge on the coatings. Each face is a capacitor on its conductor: with the charge Q on its area a, and the share
// σ of that which makes the field outside, its potential is above the conductor's by (Q − σ) d/(ε a).
//
// The grid has one potential for both faces of a thin plate, and takes the higher. Electrons then meet the lower one as
// a barrier at the surface, and both faces get their right current. The mean would hold photoelectrons back.
#pragma once

#include "src/io/checkpoint/archive.hpp"
#include "src/sim/surfaces/faces.hpp"
#include "src/sim/surfaces/rate_limit.hpp"
#include "src/solver/conductors/point_values.hpp"

namespace tuisku {

/// A face's state is at the rank that has its point's σ. Every method is collective.
class Coatings {
 public:
  /// `owned` are the points of this rank's σ.
  Coatings(const Communicator& comm, const Problem& problem, const Bodies& bodies,
           const std::vector<NumberedPoint>& owned, const NearbyFaces& nearby);

  void persist(Archive& archive);

  /// For Electrodes::offsets.
  [[nodiscard]] const Vector& potentials_of_charge() const { return of_charge_; }
  /// After a solve: finds the faces' potentials, and gives them to the particles.
  void take_field(const Vector& sigma);

  /// What the faces have taken in a step, for each conductor and species in turn.
  struct Takings {
    std::vector<double> amounts;  ///< in the unit of SpeciesSetup::absorbed_charge
    std::vector<double> strays;   ///< for each species, what landed where there is no face
  };
  /// After the particles' move, with the conductors' potentials.
  Takings collect(const std::vector<double>& potentials, std::int64_t step);

  /// How a conductor's floating group has charged in that step. It starts as that of a conductor without one.
  struct GroupStep {
    double speedup = 1;
    double current = 0;  ///< for each unit of its area, if all of that is coated
  };
  /// Adds what was collected, times `corrections` laid out as the amounts are, and takes off what leaks.
  void advance(const std::vector<double>& corrections, const std::vector<GroupStep>& groups);

  /// For each conductor: the mean of its faces' potentials less its own, and the mean difference between two faces.
  struct Means {
    std::vector<double> drops, jumps;
  };
  [[nodiscard]] Means means() const;
  /// At this rank's share of the points: the fronts' and then the backs' potentials, less their conductors'.
  [[nodiscard]] std::vector<double> drops() const { return to_shares(drops_, 2); }
  /// There too: what they have absorbed of each fluid since the last call.
  std::vector<double> take_fluid_tally();

 private:
  struct Face {
    int index;  ///< 2 · point + side
    int conductor;
    double area;
    CoatingSetup coating;
    double speedup = 1;

    [[nodiscard]] double elastance() const { return coating.elastance / area; }
    /// Within a step the share 1 − exp(−speed-up · leak rate) leaks away. A current adds as much as in so many steps.
    [[nodiscard]] double duration() const {
      return coating.leak_rate > 0 ? -std::expm1(-speedup * coating.leak_rate) / coating.leak_rate : speedup;
    }
  };

  [[nodiscard]] std::size_t entry(const Face& face, int species) const {
    return std::size_t(face.index) * species_ + species;
  }
  /// The fluids' current to a face at this potential, and its derivative.
  [[nodiscard]] std::array<double, 2> fluid_current(const Face& face, double potential) const;
  void limit_rate(Face& face, double potential, const double* counts, std::int64_t step);
  void add_fluids(const Face& face, double potential);
  void send_charges();
  /// Between `lists` values for each owned point in turn, and as many lists over the share.
  [[nodiscard]] std::vector<double> to_shares(const std::vector<double>& values, int lists) const;
  void persist(Archive& archive, const std::string& name, std::vector<double>& values, int lists) const;

  Communicator comm_;
  const Problem& problem_;
  const Bodies& bodies_;
  const std::vector<NumberedPoint>& points_;
  Faces view_;
  int species_;
  PointValues values_;
  RateLimit no_current_;
  std::optional<Exchange<double>> of_faces_, of_lists_;
  std::vector<Face> faces_;
  std::vector<double> charges_, drops_;  ///< by a face's index
  std::vector<double> landed_;           ///< by its entry: what it absorbed in the last step, less what it emitted
  std::vector<double> rates_;            ///< for each face, see RateLimit
  std::vector<double> untaken_;          ///< for each point and species
  Vector of_charge_, drops_on_device_, counts_on_device_;
};

}  // namespace tuisku
