// The header of a run: its sizes and the numbers that follow from the deck.
#pragma once

#include "src/io/log.hpp"
#include "src/sim/bodies.hpp"
#include "src/sim/estimate.hpp"

namespace tuisku {

void print_summary(const Log& log, const Json& deck, const Problem& problem, const Bodies& bodies, const Int3& parts);
void print_memory(const Log& log, const MemoryEstimate& memory, bool in_detail);

}  // namespace tuisku
