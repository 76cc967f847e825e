// Where thin wires hold. The particles' noise traps some of them around a wire, as collisions do, and those would add
// to its current. So a wire turns back the bound particles of a species that nothing real can trap.
#pragma once

#include "src/base/warning.hpp"
#include "src/deck/settings.hpp"

namespace tuisku {

/// Whether a wire needs a model of its own. One of a cell's radius, to rounding, is a cylinder.
constexpr bool is_thin(double radius, double cell) { return radius < cell * (1 - 1e-9); }

/// The least radius of a wire that is thinner than a cell, or infinity if there is none.
double thinnest_wire(const Settings& deck);

/// For such a species: how long after it has passed a wire's end it may still fall in. Nothing for any other,
/// or if the noise does less harm than that rule.
std::optional<double> time_to_fall(const Settings& deck, int species);

std::optional<Warning> wire_warning(const Settings& deck, const ConductorSettings& conductor);

}  // namespace tuisku
