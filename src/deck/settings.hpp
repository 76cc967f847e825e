// What a deck says, as plain structs in the deck's units. docs/deck.md describes the keys.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernels/dense/precision.hpp"
#include "physics/distributions.hpp"
#include "physics/emission.hpp"
#include "physics/travel.hpp"
#include "physics/units.hpp"
#include "src/deck/data/cross_sections.hpp"
#include "src/deck/data/magnets.hpp"
#include "src/deck/data/profile.hpp"

namespace tuisku {

inline const std::array<std::string, wall_count> wall_names{"x_low", "x_high", "y_low", "y_high", "z_low", "z_high"};
inline const std::vector<std::string> built_in_materials{"aluminium", "gold", "kapton", "ito"};
inline constexpr double most_cells = 1e6;  ///< along an axis

struct WallSettings {
  ParticleWall particles = ParticleWall::periodic;
  std::optional<double> potential;  ///< zero if it has a drive, or is far
  std::optional<Waveform> drive{};
  std::optional<int> material{};
  bool is_far = false;

  [[nodiscard]] bool periodic() const { return particles == ParticleWall::periodic; }
};

struct Perturbation {
  double amplitude;
  Int3 mode;
};

/// The mass and the speeds are those that are simulated: m/s², and s times the true speeds, for a speed-up s.
struct SpeciesSettings {
  std::string name;
  double charge_number, mass_ratio;  ///< in elementary charges, and the true mass in electron masses
  double charge, mass;               ///< of one real particle
  double density,
      plasma_frequency_squared;          ///< the second at a profile's peak; zero unless it is ambient or has a region
  bool ambient, is_emitted, is_product;  ///< the last is born in the gas, or in a source's region
  bool is_sourced;
  double nominal_density;  ///< the deck's, which sets its weight
  Real3 thermal_speed, drift;
  Kappa kappa;
  double emitted_speed;  ///< the thermal speed of its hottest emission, which is its own unless it is ambient
  double speedup;
  /// What the hottest species' temperature gives it in a sheath. Zero unless that may set the step, as it does with a
  /// speed-up or beside a Boltzmann species. Between far walls and beside thin wires, a tenth of its deepest fall
  /// counts as a temperature.
  double sound_speed;
  bool boltzmann;  ///< it then has no particles, and no plasma frequency
  int particles_per_cell;
  Loading loading;
  bool fill;
  std::optional<int> same_places_as;
  std::optional<Perturbation> perturbation;
  std::shared_ptr<const Profile> profile;

  /// At its profile's peak.
  [[nodiscard]] double most_per_cell() const { return particles_per_cell * (profile ? profile->peak() : 1); }
  /// Whether the box starts with particles of it, or lets them in.
  [[nodiscard]] bool is_loaded() const { return density > 0 && !boltzmann; }
  [[nodiscard]] bool has_particles() const { return (density > 0 || is_emitted || is_product) && !boltzmann; }
  /// Whether it has the cross sections of electrons.
  [[nodiscard]] bool is_electron_like() const { return charge < 0 && mass_ratio < 100; }
  /// kT, as the mean over the axes.
  [[nodiscard]] double thermal_energy() const { return mass * dot(thermal_speed, thermal_speed) / 3; }
  /// That, and the energy of its drift.
  [[nodiscard]] double energy() const { return thermal_energy() + mass * dot(drift, drift) / 2; }
};

namespace shapes {
struct Sphere {
  Real3 center;
  double radius;
};
struct Box {
  Real3 low, high;
};
struct Cylinder {
  Real3 from, to;
  double radius;
};
struct Wire {
  Real3 from, to;
  double radius;
};
struct Disc {
  Real3 center, normal;
  double radius;
};
struct Stl {
  std::string file;
  double scale;
  Real3 offset;
};
}  // namespace shapes
using ShapeSettings =
    std::variant<shapes::Sphere, shapes::Box, shapes::Cylinder, shapes::Wire, shapes::Disc, shapes::Stl>;

struct PhotoSettings {
  int species;
  double current, temperature;  ///< the current is per area, facing the sun
};

struct SecondarySettings {
  int from, species;
  Yield yield;
  Rows by_energy, by_angle;
  double temperature;
  double energy_share;  ///< of the incident energy, which a backscattered particle keeps; zero for secondaries
};

struct MaterialSettings {
  std::string name;
  std::optional<PhotoSettings> photo;
  std::vector<SecondarySettings> secondaries;
  bool is_built_in = false;

  [[nodiscard]] bool emits(int species) const;
};

struct Sunlight {
  Real3 direction;  ///< a unit vector
  double intensity;
};

struct Coating {
  double thickness, permittivity, conductivity;
};

/// A capacitor and a resistor in series. Without a capacitor, the elastance 1/C is zero.
struct Impedance {
  double elastance, resistance;
};

struct ConductorSettings {
  std::string name;
  ShapeSettings shape;
  bool floats, fill_inside;
  std::optional<int> relative_to;
  Waveform bias;                       ///< from the conductor that it is relative to, or else from ground
  bool metered;                        ///< the history has the current of that source
  std::optional<Impedance> impedance;  ///< between it and its source
  std::optional<int> material;
  std::optional<Coating> coating;
  std::optional<double> initial;  ///< its potential at the start
};

struct DielectricSettings {
  std::string name;
  ShapeSettings shape;
  double permittivity, conductivity;
  std::optional<int> material{};
};

/// `key` is a source's place in the deck. A strength that is under zero counts as zero.
struct SurfaceSource {
  std::string key;
  int species, target;
  Waveform current;
  double temperature, energy;
};

struct VolumeSource {
  struct Born {
    int species;
    Real3 thermal_speed, drift;
  };

  std::string key;
  std::vector<Born> born;
  ShapeSettings shape;
  Waveform rate;
};

using GasTables = std::vector<std::shared_ptr<const CrossSections>>;

/// What has been made, once, of a deck's files and formulas.
struct DeckData {
  GasTables gas_tables{};
  std::vector<std::shared_ptr<const Profile>> profiles{};  ///< of each species
  std::shared_ptr<const AppliedField> applied_field{};
};

/// One species in one gas.
struct GasCollisions {
  int species;
  std::string gas;
  double mass_ratio, density, temperature;  ///< of the gas
  int electrons = 0;                        ///< that ionization ejects
  std::optional<int> ions{}, negative_ions{};
  double sharing = 0;                     ///< see GasPair, but in the deck's unit
  const CrossSections* tables = nullptr;  ///< one of Settings::gas_tables
};

struct CoulombCollisions {
  std::array<int, 2> species;
  double logarithm;
};

enum class Measure { growth_rate, peak_growth_rate, frequency, mean, drift };

struct CheckSettings {
  std::string name, column, source;
  Measure measure;
  std::optional<double> from, to;
  double expected, tolerance;
  std::optional<std::string> minus{};  ///< a column that is taken off the first
};

enum class SchemeKind { implicit_midpoint, explicit_leapfrog };

struct Settings {
  std::string name;
  bool is_benchmark;
  std::vector<std::string> allowed;  ///< the warnings that do not stop it
  bool si_units;
  SiScale in_si;
  std::uint64_t seed;
  SchemeKind scheme;
  Real3 magnetic_field, electric_field;  ///< the uniform ones
  Magnets magnets;
  std::shared_ptr<const AppliedField> applied_field;  ///< null without magnets
  bool neutralizing_background;
  Int3 array;
  /// The particles above which they are thinned: infinite for never, and none for where the run would have to stop.
  std::optional<double> thinning;

  struct {
    Int3 cells;
    Real3 size, origin;
  } grid;
  struct {
    double dt;
    std::int64_t steps, average_from;
    double charging_speedup;             ///< infinite for `auto`
    std::optional<double> settle_to;     ///< the relative error at which the run ends
    std::vector<std::string> settle_on;  ///< the conductors and walls that must reach it
  } time;
  struct {
    int factor;
    bool repeats_conductors;
  } growth;
  struct {
    double tolerance;
    int max_iterations, gauss_every;
    Precision symv_precision;
    bool reproducible;
    bool fits_charge;  ///< `surface_fit`, with `auto` decided
  } solver;
  struct {
    std::filesystem::path directory;
    std::int64_t history_every, fields_every, particles_every, particle_stride, checkpoint_every;
    std::optional<int> checkpoint_files;
    std::optional<double> checkpoint_seconds;
    bool collective, moments;
    std::vector<int> impacts;  ///< targets
    std::vector<int> forces;   ///< conductors
    int phases;                ///< zero for no means over the cycle
    std::optional<shapes::Box> distributions_within;
  } output;
  struct {
    std::optional<Int3> ranks;
    std::int64_t balance_every;
    bool weighted_shares;
    std::optional<bool> gpu_aware_mpi;
  } parallel;

  std::array<WallSettings, wall_count> walls;
  std::vector<SpeciesSettings> species;
  std::vector<ConductorSettings> conductors;
  std::vector<DielectricSettings> dielectrics;
  std::vector<SurfaceSource> surface_sources;
  std::vector<VolumeSource> volume_sources;
  std::vector<MaterialSettings> materials;  ///< those in use
  std::optional<Sunlight> sunlight;
  std::vector<GasCollisions> gas_collisions;
  GasTables gas_tables;
  std::vector<CoulombCollisions> coulomb;
  std::vector<CheckSettings> checks;

  [[nodiscard]] Constants constants() const { return si_units ? si_constants : normalized_constants; }
  [[nodiscard]] bool has_boltzmann() const {
    return std::any_of(species.begin(), species.end(), [](const SpeciesSettings& s) { return s.boltzmann; });
  }
  [[nodiscard]] bool has_particles() const {
    return std::any_of(species.begin(), species.end(), [](const SpeciesSettings& s) { return s.has_particles(); });
  }
  [[nodiscard]] bool allows(const std::string& warning) const {
    return std::count(allowed.begin(), allowed.end(), warning) + std::count(allowed.begin(), allowed.end(), "all") > 0;
  }
  [[nodiscard]] bool has_open_wall() const {
    return std::any_of(walls.begin(), walls.end(),
                       [](const WallSettings& w) { return w.particles == ParticleWall::open; });
  }
  [[nodiscard]] bool has_far_walls() const {
    return std::any_of(walls.begin(), walls.end(), [](const WallSettings& w) { return w.is_far; });
  }
  /// Whether ρ starts as the deck's density, and not as that of the particles.
  [[nodiscard]] bool has_smooth_start() const;
  /// Whether only its steady state is physical.
  [[nodiscard]] bool is_sped_up() const {
    return time.charging_speedup > 1 ||
           std::any_of(species.begin(), species.end(), [](const SpeciesSettings& s) { return s.speedup > 1; });
  }
  [[nodiscard]] int species_named(const std::string& name) const {
    return int(std::find_if(species.begin(), species.end(), [&](const SpeciesSettings& s) { return s.name == name; }) -
               species.begin());
  }
  /// The longest of those of the drives; zero if none repeats.
  [[nodiscard]] double drive_period() const;
  /// −u × B, if there is an open wall and all ambient species share the drift u; else zero.
  [[nodiscard]] Real3 motional_field() const;
  /// Whether the electric field is that one, so that the plasma feels none in its own frame.
  [[nodiscard]] bool is_field_motional() const {
    return norm(electric_field - motional_field()) <= 1e-3 * norm(electric_field);
  }
  /// That of the undisturbed plasma, if the deck defines one.
  [[nodiscard]] std::optional<double> plasma_potential() const;

  [[nodiscard]] double strongest_field() const {
    return applied_field ? applied_field->strongest : norm(magnetic_field);
  }
  [[nodiscard]] bool has_sources() const { return !surface_sources.empty() || !volume_sources.empty(); }
  [[nodiscard]] bool has_profiles() const {
    return std::any_of(species.begin(), species.end(), [](const SpeciesSettings& s) { return bool(s.profile); });
  }
  [[nodiscard]] bool has_leaks() const {
    return std::any_of(dielectrics.begin(), dielectrics.end(),
                       [](const DielectricSettings& d) { return d.conductivity > 0; });
  }

  /// Dielectrics are numbered after the conductors.
  [[nodiscard]] int dielectric_target(int dielectric) const {
    return conductor_target(int(conductors.size()) + dielectric);
  }
  /// Null if the target is none.
  [[nodiscard]] const ConductorSettings* conductor_of(int target) const {
    return target >= wall_count && target < dielectric_target(0) ? &conductors[target - wall_count] : nullptr;
  }
  /// In the order of the history: the conductors, the dielectrics, and the walls that are not periodic.
  [[nodiscard]] std::vector<int> targets() const;
  [[nodiscard]] const std::string& target_name(int target) const {
    if (target >= dielectric_target(0)) return dielectrics[target - dielectric_target(0)].name;
    return target < wall_count ? wall_names[target] : conductors[target - wall_count].name;
  }
  /// Null if it has none.
  [[nodiscard]] const MaterialSettings* material_of(int target) const;
  /// By its material, or as a source.
  [[nodiscard]] bool emits(int target, int kind) const;
  /// The source whose current the history has, or null.
  [[nodiscard]] const Waveform* metered_source(int target) const;
};

}  // namespace tuisku
