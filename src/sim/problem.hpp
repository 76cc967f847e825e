// A deck in the program's units: the box, and a set-up for each feature.
#pragma once

#include "physics/moments.hpp"
#include "physics/tuned.hpp"
#include "src/geometry/lattice.hpp"
#include "src/sim/bodies/walls.hpp"
#include "src/sim/collisions/setup.hpp"
#include "src/sim/numerics.hpp"
#include "src/sim/sources/setup.hpp"
#include "src/sim/species/setup.hpp"
#include "src/sim/surfaces/emission_setup.hpp"

namespace tuisku {

struct CoatingSetup {
  double elastance;  ///< of a unit area: d/ε
  double leak_rate;  ///< its conductivity over its permittivity
};

struct DielectricSetup {
  double permittivity;
  double leak_rate;  ///< its conductivity over that
};

/// See Scales.
struct PlasmaScales {
  double plasma_frequency, debye_length, noise, screening_length;
};

struct SolverSetup {
  double tolerance;
  int max_iterations;
  Precision symv_precision;

  /// For a solve that needs few digits. A deck with a tight tolerance gets that, so that layouts can be compared.
  [[nodiscard]] double rough_tolerance(double enough = tuned::rough_tolerance) const {
    return tolerance < 1e-10 ? tolerance : enough;
  }
};

struct OutputSetup {
  bool fields, moments;
  std::vector<int> impact_targets;
  int phases;               ///< of the means over a cycle; zero for none
  std::vector<int> forces;  ///< the conductors that have them recorded
};

struct Problem {
  Units units;
  Real3 origin;  ///< of the box, in the deck's units
  Mesh mesh;
  Lattice lattice;
  WallSetup walls;
  bool has_conductors, has_wires;  ///< the second counts only thin ones

  std::vector<SpeciesSetup> species;
  bool has_fluids;
  double weight_factor;  ///< by which thinning has multiplied the deck's weights
  bool may_thin;
  bool has_background;
  std::shared_ptr<const AppliedField> applied_field;  ///< a magnetic field that varies, or null
  Real3 electric_field;                               ///< the uniform one
  std::optional<double> plasma_potential;
  double volts;  ///< a size for energies: the hottest species' or gas's temperature, or else one
  PlasmaScales scales;

  std::optional<EmissionSetup> emission;
  std::vector<std::optional<CoatingSetup>> coatings;  ///< of each conductor; empty if none has one
  std::vector<DielectricSetup> dielectrics;
  SourceSetup sources;
  double charging_speedup;
  std::optional<GasSetup> gas;
  std::optional<CoulombSetup> coulomb;

  std::int64_t steps;
  DepositKind deposit;  ///< that the scheme's steps need
  SolverSetup solver;
  OutputSetup output;
  Numerics numerics;

  /// Zero on the walls that are not driven.
  [[nodiscard]] std::array<double, wall_count> drives_at(double step) const;
  /// The lists of a SurfaceTally.
  [[nodiscard]] int tallies() const { return int(species.size()) * (emission ? 2 : 1); }
  /// The density of charge that cancels the species' at a node.
  [[nodiscard]] double background_at(const Int3& node) const;
  [[nodiscard]] bool has_bodies() const { return has_conductors || !dielectrics.empty(); }
  [[nodiscard]] bool has_births() const { return (gas && gas->has_reactions) || !sources.in_volumes.empty(); }
  [[nodiscard]] bool has_profiles() const {
    return std::any_of(species.begin(), species.end(), [](const SpeciesSetup& s) { return bool(s.profile); });
  }
  /// Whether particles can be lost or enter at all.
  [[nodiscard]] bool is_open() const;
  [[nodiscard]] std::int64_t particles_per_cell() const {
    std::int64_t total = 0;
    for (const SpeciesSetup& s : species) total += s.population.per_cell;
    return total;
  }
};

/// The program's, in the deck's units: the shortest edge of a cell.
double unit_length(const Settings& deck);

/// After so many thinnings.
Problem make_problem(const Settings& deck, int thinnings = 0);

}  // namespace tuisku
