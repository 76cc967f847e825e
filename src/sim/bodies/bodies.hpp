// The deck's conductors, placed on the grid.
#pragma once

#include <numeric>

#include "src/base/warning.hpp"
#include "src/comm/communicator.hpp"
#include "src/deck/deck.hpp"
#include "src/geometry/tree.hpp"
#include "src/sim/bodies/circuit.hpp"
#include "src/sim/problem.hpp"
#include "src/solver/conductor_set.hpp"

namespace tuisku {

inline constexpr std::size_t most_surface_points = 4'000'000;

/// Every rank holds all of this. It grows as the surface, where C grows as its square; an array has the points of one
/// copy, and the patches of all.
struct Bodies {
  Circuit circuit;
  ConductorSet set;
  Tree tree;                                  ///< of all patches, with their copies and periodic images
  std::vector<int> solid;                     ///< the conductors that start without plasma inside
  std::vector<std::uint64_t> file_checksums;  ///< of each conductor's STL file, or zero
  std::vector<std::int64_t> point_counts;     ///< of each conductor
  Bounds extent;                              ///< of the patches as the deck gives them
  Warnings warnings;                          ///< of where they lie, and of their size
  bool estimated = false;                     ///< the counts are, and there are no points

  [[nodiscard]] std::int64_t points() const { return std::reduce(point_counts.begin(), point_counts.end()); }
  [[nodiscard]] double bytes() const {
    return Tree::bytes_per_patch * double(tree.patches().size()) + double(sizeof(SurfacePoint) * points());
  }
};

/// Placing takes a core a second for each 10,000 points. A plan need not wait for that, and can estimate a large count.
enum class Placing { always, unless_large };

/// Collective. Throws a Failure that lists each conductor that is outside the box, too small, or crosses another.
Bodies make_bodies(const Communicator& comm, const Deck& deck, const Problem& problem,
                   Placing placing = Placing::always);

}  // namespace tuisku
