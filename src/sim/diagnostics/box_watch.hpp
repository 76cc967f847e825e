// An open wall stands for a plasma without end only if it lies beyond the field that gathers particles.
#pragma once

#include "src/base/warning.hpp"
#include "src/io/history.hpp"
#include "src/sim/stepping/simulation.hpp"

namespace tuisku {

/// The strongest of the open walls' mean normal fields, over the last steps and in the deck's units. Collective.
double field_at_open_walls(const Domain& domain, const Problem& problem, const Simulation& simulation);

/// For conductors that draw so much of a species' inflow, through so strong a field at the wall, that a larger box
/// would give them over 10 % more. It needs the averaged rows.
std::optional<Warning> box_warning(const Settings& deck, const Table& rows, double wall_field);

/// For a far wall whose mean potential, over the last steps, is too deep for what it lets in to be right. Collective.
std::optional<Warning> far_wall_warning(const Settings& deck, const Domain& domain, const Problem& problem,
                                        const Bodies& bodies, const Simulation& simulation);

}  // namespace tuisku
