// What a deck's step depends on, of a magnetic field that varies.
#pragma once

#include "src/comm/communicator.hpp"
#include "src/deck/deck.hpp"

namespace tuisku {

/// Reads its files, and finds where it is strongest. Throws a Failure for a file that will not do. Collective.
AppliedField survey_field(const Communicator& comm, const Deck& deck);

}  // namespace tuisku
