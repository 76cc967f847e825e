// What absorbed particles leave in the ledger.
#pragma once

#include "kernels/particles/store/bookkeeper.hpp"
#include "kernels/particles/surfaces/impacts.hpp"

namespace tuisku {

/// Counts the absorbed movers, which must have reached the ranks of their cells, and books their charge.
void book_losses(const Impacts& impacts, const Bookkeeper& books, const Faces& faces);

/// Before that, at far walls: sends a particle back along its path if it has too little energy to get away. Only the
/// species that `may_return` marks do so.
void turn_back_bound(const Impacts& impacts, const Bookkeeper& books, const Array<int>& may_return,
                     const Array<double>& potential);

/// Moves the ledger's charge into `change`. It moves none while the movers have stalled.
void take_booked_charge(const Ledger& ledger, const MoverBuffer& movers, const Array<double>& change);

/// Likewise the ledger's counts, whether they have stalled or not.
void take_counts(const Ledger& ledger, Outlet<std::int64_t> outlet);

}  // namespace tuisku
