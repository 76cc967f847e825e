#include "src/deck/validity/range.hpp"

#include <fmt/format.h>

#include "src/deck/validity/collision_range.hpp"
#include "src/deck/validity/device_range.hpp"
#include "src/deck/validity/scales.hpp"
#include "src/deck/validity/shortcuts.hpp"
#include "src/deck/validity/surface_range.hpp"
#include "src/deck/validity/unit_slips.hpp"

namespace tuisku {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

/// Half a conductor's width. That of an STL file is not known until it is read.
double radius_of(const ShapeSettings& shape, double otherwise) {
  if (const auto* sphere = std::get_if<shapes::Sphere>(&shape)) return sphere->radius;
  if (const auto* cylinder = std::get_if<shapes::Cylinder>(&shape)) return cylinder->radius;
  if (const auto* wire = std::get_if<shapes::Wire>(&shape)) return wire->radius;
  if (const auto* disc = std::get_if<shapes::Disc>(&shape)) return disc->radius;
  const auto* box = std::get_if<shapes::Box>(&shape);
  if (box == nullptr) return otherwise;
  Real3 size = box->high - box->low;
  std::sort(size.begin(), size.end());
  return size[1] / 2;
}

/// Along two axes, of which any may be flat.
bool spans_box(const Settings& deck, const ShapeSettings& shape) {
  const Scales scales(deck);
  const auto* box = std::get_if<shapes::Box>(&shape);
  int spanned = 0;
  for (int a = 0; a < 3; ++a) {
    const double low = deck.grid.origin[a], high = low + deck.grid.size[a] / deck.array[a],
                 margin = scales.edges[a] / 2;
    spanned +=
        int(scales.edges[a] == 0 || (box != nullptr && box->low[a] < low + margin && box->high[a] > high - margin));
  }
  return spanned >= 2;
}

class RangeRules {
 public:
  explicit RangeRules(const Settings& deck)
      : deck_(deck),
        scales_(deck),
        implicit_(deck.scheme == SchemeKind::implicit_midpoint),
        open_(deck.has_open_wall()) {
    for (const SpeciesSettings& species : deck.species)
      if (species.is_loaded() || species.plasma_frequency_squared > 0) species_.push_back(species);
    find_surfaces();
  }

  [[nodiscard]] std::vector<StepLimit> step_limits() const {
    std::vector<StepLimit> limits;
    bool waves = false;
    const double slack = is_plain_probe() ? 2 : 1;
    for (const SpeciesSettings& species : deck_.species)
      if (species.has_particles())
        limits.push_back({scales_.cell_rate(species), 1.5 * slack,
                          fmt::format("the speed of '{}' in cells a step", species.name),
                          "particles skip over the field's structure", "step", "", slack});
    add_surface_limits(deck_, limits);
    add_collision_limits(deck_, limits);
    add_device_limits(deck_, limits);
    for (const SpeciesSettings& species : species_) {
      if (species.sound_speed > 0 && path_ > 0) add_sound_limits(species, limits);
      waves = waves || species.perturbation;
      if (path_ > 0 && !deck_.magnets.any()) limits.push_back(gyration_limit(species));
    }
    const double frequency = scales_.highest_frequency;
    if (!implicit_) limits.push_back({frequency, 1, "ω_p dt", "the explicit scheme heats the plasma"});
    if (waves) limits.push_back({frequency, 1, "ω_p dt", "a wave's frequency is too low"});
    if (path_ > 0) limits.push_back({frequency, 15, "ω_p dt", "attracted currents are too small", "step", "", 1.25});
    if (const double share = particles() / particles_for_path(); share < 1)
      limits.push_back(
          {frequency, std::sqrt(share), "ω_p dt",
           fmt::format("the noise of {} particles a cell scatters them on their way to a surface", particles()),
           "noise", fmt::format("{:.0f} particles a cell, or ", std::ceil(particles_for_path()))});
    if (planar_ && !species_.empty())
      limits.push_back(
          {frequency, std::max(1.0, particles() / (18 * lightness())), "ω_p dt",
           fmt::format("the flow of ions this light heats the electrons, at {} particles a cell", particles()), "noise",
           "more particles, heavier ions, or "});
    return limits;
  }

  /// Of the limit that is passed furthest, for each name.
  void warn_of_step(Warnings& warnings) const {
    const double dt = deck_.time.dt;
    std::vector<StepLimit> limits = step_limits();
    std::stable_sort(limits.begin(), limits.end(),
                     [](const StepLimit& a, const StepLimit& b) { return a.rate / a.most > b.rate / b.most; });
    for (const StepLimit& limit : limits) {
      if (limit.rate * dt <= limit.most * (1 + 1e-9) || has(warnings, limit.name)) continue;
      warnings.push_back({limit.name, limit.rate * dt, limit.most,
                          fmt::format("{} is {:.3g}, and above {:.3g} {}; use {}a time.dt of {:g} or less", limit.what,
                                      limit.rate * dt, limit.most, limit.effect, limit.other_cure,
                                      three_digits_under(limit.most / limit.rate))});
    }
  }

  void warn_of_noise(Warnings& warnings) const {
    // A cold plasma at rest has no thermal noise to measure against.
    if (!std::isfinite(scales_.noise) || scales_.dimensions == 0) return;
    const double steady = path_ > 0 ? scales_.most_noise() : (open_ ? Scales::most_noise_in_3d : no_limit),
                 most = std::min(steady, open_ ? no_limit : most_noise_at_start());
    const bool starts_hot = most < steady;
    if (scales_.noise <= most) return;
    warnings.push_back(
        {"noise", scales_.noise, most,
         fmt::format("Γ, the square of the Debye lengths in a cell over its particles, is {:.3g}, and above {:.3g} {}; "
                     "use {}{:.0f} particles a cell, or cells {:.2g} times as long",
                     scales_.noise, most,
                     starts_hot ? "the field of the random start heats the plasma" : "the noise heats the plasma",
                     starts_hot ? "'loading: even', " : "", std::ceil(particles() * scales_.noise / most),
                     std::sqrt(most / scales_.noise))});
  }

  /// These spoil only a steady ion current, so they wait until the run is long enough to have one.
  void warn_of_cold_ions(Warnings& warnings) const {
    constexpr double most_noise = 0.3, least_radius = 5;
    if (path_ == 0 || !open_ || coldness() < 1.5 || has(warnings, "unsettled")) return;
    const double cell = scales_.longest_edge / scales_.debye_length, noise = cell / particles() * (coldness() - 1);
    if (!deck_.has_boltzmann() && noise > most_noise && !has(warnings, "noise"))
      warnings.push_back(
          {"noise", noise, most_noise,
           fmt::format("the ions are {:.3g} times colder than the electrons, whose noise scatters them, so their "
                       "currents are too small; use {:.0f} electrons a cell, smaller cells, or 'model: boltzmann'",
                       coldness(), std::ceil(particles() * noise / most_noise))});
    if (!deck_.has_boltzmann() || cell < 3) return;
    for (const ConductorSettings& conductor : deck_.conductors) {
      const double radius = radius_of(conductor.shape, HUGE_VAL) / scales_.longest_edge;
      if (radius < least_radius && radius >= 1 && scales_.dimensions > 1)
        return warnings.push_back(
            {"resolution", radius, least_radius,
             fmt::format("the radius of '{}' is {:.3g} cells, and under {} a sheath thinner than a cell puts the ion "
                         "current over 10 % off; use more cells",
                         conductor.name, radius, least_radius)});
    }
  }

  [[nodiscard]] std::optional<Warning> length_warning(std::int64_t steps) const {
    const Transit slowest = slowest_transit(deck_);
    const double longest = std::ceil(slowest.steps / 2);
    if (path_ == 0 || double(steps) >= longest) return std::nullopt;
    return Warning{"unsettled", double(steps), longest,
                   fmt::format("the run has {} steps, and '{}' need {:.0f} to reach the middle of the box, so "
                               "currents and potentials are not yet steady; raise time.steps, or give them a speedup",
                               steps, slowest.species, longest)};
  }

 private:
  /// Of the kind that the map of docs/validation.md has: an open box, with nothing but the field to deflect a particle.
  [[nodiscard]] bool is_plain_probe() const {
    const auto is_wire = [](const ConductorSettings& c) { return std::holds_alternative<shapes::Wire>(c.shape); };
    const auto has_wave = [](const SpeciesSettings& species) { return species.perturbation.has_value(); };
    return open_ && implicit_ && !planar_ && scales_.dimensions > 1 && deck_.gas_collisions.empty() &&
           deck_.materials.empty() && deck_.strongest_field() == 0 && deck_.dielectrics.empty() &&
           !deck_.has_sources() && !deck_.has_boltzmann() && std::none_of(species_.begin(), species_.end(), has_wave) &&
           std::none_of(deck_.conductors.begin(), deck_.conductors.end(), is_wire);
  }

  /// Plasma reaches a wall, or a conductor that spans the box, from across the box. It reaches any other conductor from
  /// about a third of its radius away.
  void find_surfaces() {
    int walled_axes = 0;
    double across = 0;
    std::vector<double> open_potentials;
    for (int w = 0; w < wall_count; ++w) {
      const WallSettings& wall = deck_.walls[w];
      if (wall.periodic()) continue;
      const double cells = deck_.grid.cells[w / 2];
      walled_axes += w % 2;
      across = cells;
      if (wall.particles == ParticleWall::open && wall.potential) open_potentials.push_back(*wall.potential);
      if ((wall.particles == ParticleWall::absorb && !wall.is_far) ||
          (!open_potentials.empty() && open_potentials.back() != open_potentials[0]))
        path_ = std::max(path_, cells);
    }
    planar_ = path_ > 0;
    const double edge = scales_.longest_edge;
    if (edge == 0) return;
    const auto add = [&](const ShapeSettings& shape) {
      const bool spans = spans_box(deck_, shape) && (walled_axes == 1 || scales_.dimensions == 1);
      planar_ = planar_ || spans;
      path_ = std::max(
          {path_, 1.0, spans ? across : std::min(radius_of(shape, 16 * edge), norm(deck_.grid.size)) / edge / 3});
    };
    for (const ConductorSettings& conductor : deck_.conductors) add(conductor.shape);
    for (const DielectricSettings& dielectric : deck_.dielectrics) add(dielectric.shape);
  }

  /// For ions that set the step, because of a speed-up or because the electrons follow Boltzmann's relation.
  void add_sound_limits(const SpeciesSettings& species, std::vector<StepLimit>& limits) const {
    const double rate = species.sound_speed / scales_.shortest_edge;
    const std::string what = fmt::format("the sound speed of '{}' in cells a step", species.name);
    const double most = deck_.has_boltzmann() ? 1 : 1.5;
    limits.push_back({rate, most, what, "they cross a sheath too fast", "step", "", most});
    if (deck_.has_boltzmann() && implicit_ && scales_.noise > 0)
      limits.push_back({rate, 0.25 / scales_.noise, what,
                        fmt::format("the noise of {} particles a cell slows them", particles()), "noise",
                        "more particles, or "});
  }

  /// The electrons' temperature over the least energy that ions have, in their heat and their flow; at least one.
  [[nodiscard]] double coldness() const {
    double most = 1;
    for (const SpeciesSettings& hot : deck_.species)
      for (const SpeciesSettings& cold : species_)
        if (const double energy = cold.energy();
            hot.density > 0 && hot.charge * cold.charge < 0 && cold.mass_ratio > hot.mass_ratio)
          most = std::max(most, hot.thermal_energy() / std::max(energy, hot.thermal_energy() / 100));
    return most;
  }

  /// In a cell, of the species that has the most response.
  [[nodiscard]] double particles() const {
    const auto weaker = [](const SpeciesSettings& a, const SpeciesSettings& b) {
      return a.plasma_frequency_squared < b.plasma_frequency_squared;
    };
    const auto strongest = std::max_element(species_.begin(), species_.end(), weaker);
    return strongest == species_.end() ? no_limit : strongest->most_per_cell();
  }

  /// From ω_p dt = 1 on, the noise gives a mean free path of about five cells for each particle in a cell. Under that
  /// it grows as 1/(ω_p dt)².
  [[nodiscard]] double particles_for_path() const {
    constexpr std::array<double, 4> per_cell_of_path{0, 10, 3, 2};
    return path_ * per_cell_of_path[scales_.dimensions] * (implicit_ ? 1 : 1.5);
  }

  /// One for ions of up to 16 times the electrons' mass, and less as they are slower.
  [[nodiscard]] double lightness() const {
    double ions = 0, electrons = 0;
    for (const SpeciesSettings& species : species_)
      (species.charge > 0 ? ions : electrons) += species.plasma_frequency_squared;
    return std::min(1.0, 4 * std::sqrt(std::min(ions, electrons) / std::max(ions, electrons)));
  }

  /// The Γ at which random places give the field a tenth of the kinetic energy.
  [[nodiscard]] double most_noise_at_start() const {
    const auto shares = [](const SpeciesSettings& species) { return species.same_places_as.has_value(); };
    if (deck_.has_smooth_start() || std::any_of(species_.begin(), species_.end(), shares)) return no_limit;
    const Int3 cells = deck_.grid.cells;
    const double longest = *std::max_element(cells.begin(), cells.end());
    const std::array<double, 4> energy{0, longest / 36, 0.04 * std::log(longest), 0.03};
    return 0.1 / energy[scales_.dimensions];
  }

  /// The scheme widens a gyro-orbit by √(1 + (ω_c dt/2)²), which matters only if the orbit is not far under a cell.
  [[nodiscard]] StepLimit gyration_limit(const SpeciesSettings& species) const {
    constexpr double most_turn = 0.9, harmless_cells = 0.5;
    const double turn = std::abs(species.charge) / species.mass * norm(deck_.magnetic_field) / species.speedup;
    const double cells = scales_.cell_rate(species);
    const std::string effect = "gyro-orbits are too wide, and currents across the magnetic field too large";
    if (turn / most_turn < cells / harmless_cells)
      return {turn, most_turn, fmt::format("ω_c dt of '{}'", species.name), effect};
    return {cells, harmless_cells,
            fmt::format("with ω_c dt over {}, the speed of '{}' in cells a step", most_turn, species.name), effect};
  }

  const Settings& deck_;
  Scales scales_;
  bool implicit_, open_;
  bool planar_ = false;  ///< a surface drains the whole box
  std::vector<SpeciesSettings> species_;
  double path_ = 0;  ///< in cells, that plasma takes to a surface with a sheath; zero if there is none
};

}  // namespace

Warnings range_warnings(const Settings& deck) {
  const RangeRules range(deck);
  Warnings warnings;
  warn_of_unit_slips(deck, warnings);
  range.warn_of_noise(warnings);
  range.warn_of_step(warnings);
  if (const auto warning = range.length_warning(deck.time.steps)) warnings.push_back(*warning);
  range.warn_of_cold_ions(warnings);
  warn_of_shortcuts(deck, warnings);
  warn_of_surfaces(deck, warnings);
  warn_of_collisions(deck, warnings);
  warn_of_devices(deck, warnings);
  return warnings;
}

bool is_planar(const Settings& deck) {
  return std::any_of(deck.conductors.begin(), deck.conductors.end(),
                     [&](const ConductorSettings& conductor) { return spans_box(deck, conductor.shape); });
}

std::optional<Warning> length_warning(const Settings& deck, std::int64_t steps) {
  return RangeRules(deck).length_warning(steps);
}

double automatic_step(const Settings& deck) {
  double longest = no_limit;
  for (const StepLimit& limit : RangeRules(deck).step_limits())
    longest = std::min(longest, limit.most / limit.margin / limit.rate);
  return three_digits_under(longest);
}

}  // namespace tuisku
