// What absorbed particles leave in the ledger.
#pragma once

#include "kernels/particles/context.hpp"

namespace tuisku {

/// Counts the absorbed movers, which must have reached the ranks of their cells, and books their charge.
void book_losses(const ParticleContext& context, const MoverBuffer& movers);

/// Moves the ledger's charge into `change`.
void take_booked_charge(const Ledger& ledger, const Array<double>& change);

}  // namespace tuisku
