// What a uniform electric field adds to the conductors' potentials, and where that is left out.
#pragma once

#include "src/sim/bodies/bodies.hpp"

namespace tuisku {

/// Of each conductor; none without such a field. x₀ is the centre of the conductor that a chain of `relative_to` ends
/// at. The bodies need only their bounds.
std::vector<MotionalPotential> motional_potentials(const Settings& deck, const Problem& problem, const Bodies& bodies);

/// For a voltage across the conductors that the run would leave out.
std::optional<Warning> motion_warning(const Settings& deck, const Problem& problem, const Bodies& bodies);

}  // namespace tuisku
