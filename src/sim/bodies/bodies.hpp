// The deck's conductors and dielectrics, placed on the grid. The tree numbers the dielectrics after the conductors.
#pragma once

#include <numeric>

#include "physics/motion.hpp"
#include "src/base/warning.hpp"
#include "src/comm/communicator.hpp"
#include "src/deck/deck.hpp"
#include "src/geometry/tree.hpp"
#include "src/io/hdf5/datasets.hpp"
#include "src/sim/bodies/circuit.hpp"
#include "src/sim/bodies/wire.hpp"
#include "src/solver/conductors/conductor_set.hpp"

namespace tuisku {

inline constexpr std::size_t most_surface_points = 16'000'000;

/// Each rank has a share of the points. All have the deck's shapes, since a particle may cross any number of blocks in
/// a step. An array has the points and patches of one copy.
struct Bodies {
  Circuit circuit;
  ConductorSet set;
  Tree tree;                                  ///< of all patches, with their periodic images
  std::vector<int> solid;                     ///< the bodies that start without plasma inside
  std::vector<std::uint64_t> file_checksums;  ///< of each body's STL file, and then of each region's; or zero
  std::vector<std::int64_t> point_counts;     ///< of each conductor
  std::vector<double> areas;                  ///< of each conductor that plasma can reach, over all its copies
  std::vector<Wire> wires;                    ///< the thin ones
  std::vector<Bounds> bounds;                 ///< of each conductor, as the deck gives it
  std::vector<MotionalPotential> motion;      ///< of each conductor; empty without an electric field
  std::vector<Tree> regions;                  ///< of the sources in a volume
  Warnings warnings;                          ///< of where they lie, and of their size
  bool estimated = false;                     ///< the counts are, and there are no points

  [[nodiscard]] std::int64_t points() const { return std::reduce(point_counts.begin(), point_counts.end()); }
  /// Of all conductors together.
  [[nodiscard]] Bounds extent() const {
    Bounds all;
    for (const Bounds& own : bounds) all.include(own);
    return all;
  }
  [[nodiscard]] Stretch own_points(const Communicator& comm) const {
    return {set.shares.first(comm.rank()), set.shares.count(comm.rank()), set.shares.total};
  }
  /// Of the shapes, and of the points of a rank's row and column of C.
  [[nodiscard]] double bytes(int ranks) const {
    const double share = set.lattice.copies() > 1 ? 1 : std::min(1.0, 2 / std::sqrt(ranks));
    return Tree::bytes_per_patch * double(tree.patches().size()) + share * double(sizeof(SurfacePoint) * points());
  }
};

/// Placing takes a core a second for each 10,000 points. A plan need not wait for that, and can estimate a large count.
enum class Placing { always, unless_large };

/// Collective. Throws a Failure that lists each conductor that is outside the box, too small, or crosses another.
Bodies make_bodies(const Communicator& comm, const Deck& deck, const Problem& problem,
                   Placing placing = Placing::always);

}  // namespace tuisku
