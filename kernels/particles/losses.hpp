// What absorbed particles leave in the ledger.
#pragma once

#include "kernels/particles/context.hpp"

namespace tuisku {

/// Counts the absorbed movers, and books their charge. Those that were absorbed in another rank's
/// cells are addressed to it.
void book_losses(const ParticleContext& context, const MoverBuffer& movers);

/// Books the charge of the lost particles that other ranks have sent, from `first_slot` on.
void book_arrived_losses(const ParticleContext& context, const MoverBuffer& movers, int first_slot);

/// Moves the ledger's charge into `change`.
void take_booked_charge(const Ledger& ledger, const Array<double>& change);

}  // namespace tuisku
