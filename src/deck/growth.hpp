// A deck at another size. The schema's table says how each key follows.
#pragma once

#include "src/deck/deck.hpp"

namespace tuisku {

struct Scaling {
  Real3 box, copies;  ///< the factors, along each axis, of the box and of the conductors' copies
  Real3 from, to;     ///< a conductor's point x goes to `to + scale · (x − from)`
  double scale;
  double surface, capacitance;  ///< the factors of all conductors together
};

struct GrownDeck {
  Deck deck;  ///< whose `errors` hold the rules that it breaks at this size
  std::vector<std::string> checks_left_out;
};

/// Rates, frequencies and drifts hold at any size. The check of a mean is left out, unless it says how it scales.
GrownDeck grow(const Deck& deck, const Scaling& scaling);

}  // namespace tuisku
