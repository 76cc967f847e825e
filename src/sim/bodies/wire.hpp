// A conductor that is thinner than a cell: a line of surface points whose Z makes up for the grid's own radius.
#pragma once

#include <map>

#include "physics/green.hpp"
#include "physics/wire.hpp"
#include "src/sim/problem.hpp"

namespace tuisku {

class Wire {
 public:
  /// In the program's units. It is cut to the unit cell. Throws std::invalid_argument if it cannot be simulated.
  Wire(int conductor, const Real3& from, const Real3& to, double radius, const Problem& problem);

  [[nodiscard]] int conductor() const { return conductor_; }
  /// These describe its part in the box.
  [[nodiscard]] const Real3& start() const { return start_; }
  [[nodiscard]] Real3 middle_of(int station) const { return start_ + (station + 0.5) * step_; }
  [[nodiscard]] Bounds bounds() const;
  /// Whether it runs from one periodic seam to the other.
  [[nodiscard]] bool spans(int axis) const { return spans_[axis]; }
  /// With a true field that reaches so far from its surface.
  [[nodiscard]] WireShape shape(double depth = 0) const;

  [[nodiscard]] std::int64_t points() const { return std::int64_t{stations_} * ring_; }
  /// One rank's. All their area counts as exposed.
  [[nodiscard]] std::vector<SurfacePoint> place(const Green& green, int rank, int ranks) const;

  struct Station {
    std::vector<Real3> ring;     ///< its points, in cells
    std::vector<double> shares;  ///< of its charge, on a wire that is evenly charged
    double z;                    ///< that gives the ring the true potential of such a wire
  };

  /// What the grid makes of a unit line charge on it. It remembers what it has worked out.
  class OnGrid {
   public:
    OnGrid(const Wire& wire, const WireShape& shape, const Green& green) : wire_(wire), shape_(shape), green_(green) {}

    const Station& station(int number);
    double potential(Int3 node);

   private:
    const Wire& wire_;
    WireShape shape_;
    const Green& green_;
    std::map<int, Station> stations_;
    std::map<Int3, double> potentials_;
  };

 private:
  [[nodiscard]] std::vector<Real3> ring_of(int station) const;
  [[nodiscard]] Station fit(const Green& green, int station) const;
  /// The first and the last station within the Green's function's table of one. Past a cut end they go on.
  [[nodiscard]] std::pair<int, int> neighbours(const Green& green, int station) const;

  int conductor_;
  Mesh mesh_;
  double radius_;
  Real3 start_, step_;  ///< of the part in the box, and from one station to the next
  int stations_, ring_;
  std::array<bool, 2> is_cut_{};             ///< at each end: whether a wall or a periodic seam continues it
  std::array<bool, 2> is_open_{true, true};  ///< the same: whether it is free, or on a wall that absorbs
  std::array<bool, 3> spans_{};
};

}  // namespace tuisku
