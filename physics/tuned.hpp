// The constants of the method that were chosen by trial, and that change answers. Each run's report lists them.
//
// Beside each value is its evidence: what half and twice that value do to the validation decks, as the largest change
// of a check over its tolerance. Another seed gives up to 0.67. A dash means that no deck's history changes.
// scripts/try_constants.py makes these figures, and docs/validation.md names the decks.
#pragma once

namespace tuisku::tuned {

/// The steps in which the field counts as steady. The mean field remembers so many, and the elastances last as long.
/// Orbits in one step's own field would heat the plasma with its noise.
inline constexpr double steady_steps = 20;  // 0.28, 0.81
/// Of the solves for the elastances, and for the energy of an open box.
inline constexpr double rough_tolerance = 0.0001;  // 0.00, 0.04

// The Gauss correction

/// g ω_p² where the plasma is densest. The shift takes away 25/26 of the mismatch there.
inline constexpr double gauss_damping = 25;  // 0.19, 0.08
/// Under this Γ, and ω_p dt = 1, a reset of all nodes heats by under a thousandth.
inline constexpr double gauss_slight_noise = 0.03;  // 0.18, -
/// Of the mismatch on a wall, in one correction. Part of it belongs to a dipole that later shifts will close.
inline constexpr double gauss_wall_share = 0.5;  // -, -
/// Of its solve.
inline constexpr double gauss_tolerance = 0.001;  // 0.13, 0.09

// Sheaths

/// A species takes orbits if it moves over so many cells a step, or so many Debye lengths.
inline constexpr double orbit_speed = 0.25;  // 0.04, 0.07
/// It never does under so many cells a step.
inline constexpr double orbit_least_speed = 0.1;  // 0.09, 0.05
/// In cells. Without an open wall and under this, a species takes orbits sooner.
inline constexpr double confined_debye_length = 0.7;  // -, -
/// That is from so many Debye lengths a step.
inline constexpr double confined_orbit_speed = 0.05;  // -, -
/// A sheath is so many cells deep, and the next so many Debye lengths more. The orbits' cost goes with that depth.
inline constexpr double sheath_cells = 1.5;        // 0.09, 0.09
inline constexpr double sheath_debye_lengths = 2;  // 0.32, -
/// The bounds of that depth.
inline constexpr double sheath_least_cells = 2;  // 0.20, 0.18
inline constexpr double sheath_most_cells = 4;   // 0.34, 0.09
/// Orbits are followed as far as a step at so many thermal speeds goes.
inline constexpr double reach_thermal_speeds = 6;  // 0.07, -
inline constexpr double reach_most_cells = 12;     // 0.01, -
/// The most acceleration · time² of an arc, in cells. Its chord strays an eighth of that.
inline constexpr double arc_bend = 0.1;  // 0.33, 0.55
/// A thin wire's true field reaches so many cells from it, or as far as a sheath if that is less.
inline constexpr double wire_cells = 3;  // 0.23, 0.39
/// The longest arc there, over its distance from the wire.
inline constexpr double wire_arc = 0.25;  // 0.39, 0.58
/// Times √Γ kT: the energy that a particle may lack, and yet count as having come past a wire's end from afar.
inline constexpr double wire_blur = 0.6;  // 0.17, 0.45
/// A fall over one cell that is so many times a new particle's energy decides its fate.
inline constexpr double ripple_ratio = 20;  // 0.00, 0.00

// Faster charging

/// What is sped up averages over at least so many particles. Its potential then scatters by under a tenth of a
/// temperature.
inline constexpr double least_particles = 100;  // -, -
/// Steps in which a potential may relax. Emission has no first guess, and is measured for as long before any speed-up.
inline constexpr double least_response = 10;  // 0.10, 0.10
/// The same, in crossings of the box by the fastest species.
inline constexpr double response_crossings = 0.25;  // -, -
/// Of what arrives. A smaller emission cannot stop the charging.
inline constexpr double least_emission = 0.8;  // -, -
/// A coating on a floating conductor that emits charges so many times slower, since its noise shakes that conductor.
inline constexpr double coating_caution = 5;  // -, -

// Surfaces

/// Debye lengths a cell, above which Z falls beside Boltzmann species, so that the grid keeps a presheath.
inline constexpr double stiff_from = 19;  // -, -
/// It falls by at most this factor.
inline constexpr double most_stiffening = 100;  // -, -
/// The least distance between the first places of surface points in 3D, in cells.
inline constexpr double point_spacing = 0.77;  // 0.10, 3.92 fails
/// Z times the area, in cells. It keeps the capacitance matrix well conditioned.
inline constexpr double least_sheet_term = 0.03125;  // 0.31, 0.92 fails
/// Of Lloyd's algorithm, which evens the points out.
inline constexpr double lloyd_rounds = 4;  // 0.11, 0.08
/// Of a coated point's area. A smaller face is an edge, whose few particles would only make noise.
inline constexpr double least_face_share = 0.2;  // -, -

}  // namespace tuisku::tuned
