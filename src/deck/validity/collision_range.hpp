// The range in which collisions are right. docs/validation.md has the runs behind it.
#pragma once

#include "src/base/warning.hpp"
#include "src/deck/validity/scales.hpp"

namespace tuisku {

/// Of a species' collisions with gases in one step, on average.
inline constexpr double most_collisions = 0.5;

/// What turns a relative speed in the deck's units into eV, in the frame of the centre of mass, by its square.
double volts_per_squared_speed(const Settings& deck, const GasCollisions& rule);
/// The collisions in the deck's unit of length, for a cross section of 1 m².
double per_length(const Settings& deck, const GasCollisions& rule);
/// (q₁q₂/ε0 μ)² ln Λ/4π, which a density and a time over the cube of a relative speed turn into Nanbu's s.
double coulomb_strength(const Settings& deck, const CoulombCollisions& pair);

/// Of a species at the start, with gases and with charges.
double collision_frequency(const Settings& deck, int species);

void add_collision_limits(const Settings& deck, std::vector<StepLimit>& limits);
void warn_of_collisions(const Settings& deck, Warnings& warnings);

}  // namespace tuisku
