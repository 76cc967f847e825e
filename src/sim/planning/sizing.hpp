// Growing a deck, for `--weak`, `--memory` and `growth.factor`. The cells and the plasma stay as they are, and the box
// gets more of them.
#pragma once

#include "src/deck/growth.hpp"
#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

struct Sizing {
  int ranks;
  bool weak;              ///< the deck is one rank's
  double bytes_per_rank;  ///< to fill, or zero
  bool as_cube = false;   ///< a weak box has the same volume, but grows alike along all axes

  [[nodiscard]] bool changes(const Settings& deck) const {
    return weak || bytes_per_rank > 0 || deck.growth.factor > 1;
  }
};

struct SizedDeck : GrownDeck {
  Int3 parts;
  double body_scale = 1;
  bool bodies_cramped = false;  ///< the box was too narrow for them to grow as they should
};

/// The blocks along each axis: the deck's own, or the best for its cells.
Int3 parts_for(const Settings& deck, int ranks);

/// Conductors are repeated, or enlarged about the middle so that C grows as the cells do. `bodies` are those of the
/// deck as it is given. Throws a Failure if no size can serve.
SizedDeck resize(const Deck& deck, const Bodies& bodies, const Sizing& sizing);

}  // namespace tuisku
