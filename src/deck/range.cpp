#include "src/deck/range.hpp"

#include <fmt/format.h>

#include "src/deck/scales.hpp"

namespace tuisku {
namespace {

/// rate · dt may be `most` at most.
struct StepLimit {
  double rate, most;
  std::string what, effect;
  std::string name = "step", other_cure;
};

double three_digits_under(double x) {
  if (!std::isfinite(x) || x <= 0) return x;
  const double unit = std::pow(10, std::floor(std::log10(x)) - 2);
  return std::strtod(fmt::format("{:.2e}", std::floor(x / unit * (1 + 1e-12)) * unit).c_str(), nullptr);
}

/// Half a conductor's width. That of an STL file is not known until it is read.
double radius_of(const Json& conductor, double otherwise) {
  for (const char* shape : {"sphere", "cylinder", "disc"})
    if (conductor.contains(shape)) return conductor[shape]["radius"];
  if (!conductor.contains("box")) return otherwise;
  Real3 size = conductor["box"]["high"].get<Real3>() - conductor["box"]["low"].get<Real3>();
  std::sort(size.begin(), size.end());
  return size[1] / 2;
}

class RangeRules {
 public:
  explicit RangeRules(const Json& deck)
      : deck_(deck), scales_(deck), size_(deck["grid"]["size"].get<Real3>()), implicit_(deck["scheme"] == "implicit") {
    for (const auto& entry : deck["species"].items())
      if (const SpeciesValues values(deck, entry.value()); values.density > 0)
        species_.push_back({entry.key(), entry.value(), values});
    for (int a = 0; a < 3; ++a) dimensions_ += int(scales_.edges[a] > 0);
    find_surfaces();
  }

  [[nodiscard]] std::vector<StepLimit> step_limits() const {
    std::vector<StepLimit> limits;
    bool waves = false;
    for (const Kind& kind : species_) {
      limits.push_back({scales_.cell_rate(kind.values), 1.5,
                        fmt::format("the speed of '{}' in cells a step", kind.name),
                        "particles skip over the field's structure"});
      waves = waves || kind.settings.contains("perturbation");
      if (path_ > 0) limits.push_back(gyration_limit(kind));
    }
    const double frequency = scales_.plasma_frequency;
    if (!implicit_) limits.push_back({frequency, 1, "ω_p dt", "the explicit scheme heats the plasma"});
    if (waves) limits.push_back({frequency, 1, "ω_p dt", "a wave's frequency is too low"});
    if (path_ > 0) limits.push_back({frequency, 12, "ω_p dt", "attracted currents are too small"});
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
    const double dt = deck_["time"]["dt"];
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
    if (!std::isfinite(scales_.noise) || dimensions_ == 0) return;
    constexpr std::array<double, 4> most_with_surfaces{0, 0.1, 1, 7};
    const bool starts_hot = path_ == 0 && !open_;
    const double most = starts_hot ? most_noise_at_start() : most_with_surfaces[path_ > 0 ? dimensions_ : 3];
    if (scales_.noise <= most) return;
    warnings.push_back(
        {"noise", scales_.noise, most,
         fmt::format("Γ, the square of the Debye lengths in a cell over its particles, is {:.3g}, and above {:.3g} {}; "
                     "use {}{:.0f} particles a cell, or cells {:.2g} times as long",
                     scales_.noise, most,
                     starts_hot ? "the field of the random start heats the plasma" : "the noise heats the plasma",
                     starts_hot ? "same_places_as, quiet loading, " : "", std::ceil(particles() * scales_.noise / most),
                     std::sqrt(most / scales_.noise))});
  }

  void warn_of_length(Warnings& warnings) const {
    if (path_ == 0) return;
    const double dt = deck_["time"]["dt"], steps = deck_["time"]["steps"];
    double longest = 0;
    std::string slowest;
    for (const Kind& kind : species_) {
      const double needed = crossing_time(kind) / dt;
      if (!std::isfinite(needed) || needed <= longest) continue;
      longest = std::ceil(needed);
      slowest = kind.name;
    }
    if (steps >= longest) return;
    warnings.push_back({"unsettled", steps, longest,
                        fmt::format("the run has {:.0f} steps, and '{}' need {:.0f} to reach the middle of the box, so "
                                    "currents and potentials are not yet steady; raise time.steps",
                                    steps, slowest, longest)});
  }

 private:
  struct Kind {
    std::string name;
    const Json& settings;
    SpeciesValues values;
  };

  /// Plasma reaches a wall, or a conductor that spans the box, from across the box. It reaches any other conductor from
  /// about a third of its radius away.
  void find_surfaces() {
    int walled_axes = 0;
    double across = 0;
    std::vector<double> open_potentials;
    for (int w = 0; w < wall_count; ++w) {
      const Json wall = wall_of(deck_, w);
      if (wall == "periodic") continue;
      const double cells = deck_["grid"]["cells"][w / 2];
      walled_axes += w % 2;
      across = cells;
      open_ = open_ || wall["particles"] == "open";
      if (wall["particles"] == "open" && wall.contains("potential")) open_potentials.push_back(wall["potential"]);
      if (wall["particles"] == "absorb" || (!open_potentials.empty() && open_potentials.back() != open_potentials[0]))
        path_ = std::max(path_, cells);
    }
    planar_ = path_ > 0;
    const double edge = scales_.longest_edge;
    if (edge == 0) return;
    for (const Json& conductor : deck_["conductors"]) {
      const bool spans = dimensions_ == 1 || (walled_axes == 1 && conductor.contains("box"));
      planar_ = planar_ || spans;
      path_ =
          std::max({path_, 1.0, spans ? across : std::min(radius_of(conductor, 16 * edge), norm(size_)) / edge / 3});
    }
  }

  /// In a cell, of the species that has the most response.
  [[nodiscard]] double particles() const {
    const auto weaker = [](const Kind& a, const Kind& b) {
      return a.values.plasma_frequency_squared < b.values.plasma_frequency_squared;
    };
    const auto strongest = std::max_element(species_.begin(), species_.end(), weaker);
    return strongest == species_.end() ? Spec::unbounded : strongest->settings["particles_per_cell"].get<double>();
  }

  /// From ω_p dt = 1 on, the noise gives a mean free path of about five cells for each particle in a cell. Under that
  /// it grows as 1/(ω_p dt)².
  [[nodiscard]] double particles_for_path() const {
    constexpr std::array<double, 4> per_cell_of_path{0, 10, 3, 2};
    return path_ * per_cell_of_path[dimensions_] * (implicit_ ? 1 : 1.5);
  }

  /// One for ions of up to 16 times the electrons' mass, and less as they are slower.
  [[nodiscard]] double lightness() const {
    double ions = 0, electrons = 0;
    for (const Kind& kind : species_)
      (kind.values.charge > 0 ? ions : electrons) += kind.values.plasma_frequency_squared;
    return std::min(1.0, 4 * std::sqrt(std::min(ions, electrons) / std::max(ions, electrons)));
  }

  /// The Γ at which random places give the field a tenth of the kinetic energy.
  [[nodiscard]] double most_noise_at_start() const {
    bool random = false;
    for (const Kind& kind : species_) {
      if (kind.settings.contains("same_places_as")) return Spec::unbounded;
      random = random || kind.settings["loading"] == "random";
    }
    const Int3 cells = deck_["grid"]["cells"].get<Int3>();
    const double longest = *std::max_element(cells.begin(), cells.end());
    const std::array<double, 4> energy{0, longest / 36, 0.04 * std::log(longest), 0.03};
    return random ? 0.1 / energy[dimensions_] : Spec::unbounded;
  }

  /// The scheme widens a gyro-orbit by √(1 + (ω_c dt/2)²), which matters only if the orbit is not far under a cell.
  [[nodiscard]] StepLimit gyration_limit(const Kind& kind) const {
    constexpr double most_turn = 0.9, harmless_cells = 0.5;
    const double turn = std::abs(kind.values.charge) / kind.values.mass * norm(deck_["magnetic_field"].get<Real3>());
    const double cells = scales_.cell_rate(kind.values);
    const std::string effect = "gyro-orbits are too wide, and currents across the magnetic field too large";
    if (turn / most_turn < cells / harmless_cells)
      return {turn, most_turn, fmt::format("ω_c dt of '{}'", kind.name), effect};
    return {cells, harmless_cells,
            fmt::format("with ω_c dt over {}, the speed of '{}' in cells a step", most_turn, kind.name), effect};
  }

  /// From a wall to the middle, at its drift and the speed of sound.
  [[nodiscard]] double crossing_time(const Kind& kind) const {
    double temperature = 0, rate = 0;
    for (const Kind& other : species_)
      temperature = std::max(temperature, other.values.mass * std::pow(norm(other.values.thermal_speed), 2) / 3);
    for (int a = 0; a < 3; ++a)
      if (scales_.edges[a] > 0 && (!open_ || wall_of(deck_, low_wall(a)) != "periodic"))
        rate = std::max(rate, std::hypot(std::sqrt(temperature / kind.values.mass), kind.values.drift[a]) / size_[a]);
    return 0.5 / rate;
  }

  const Json& deck_;
  Scales scales_;
  Real3 size_;
  bool implicit_, open_ = false;
  bool planar_ = false;  ///< a surface drains the whole box
  int dimensions_ = 0;
  std::vector<Kind> species_;
  double path_ = 0;  ///< in cells, that plasma takes to a surface with a sheath; zero if there is none
};

}  // namespace

Warnings range_warnings(const Json& deck) {
  const RangeRules range(deck);
  Warnings warnings;
  range.warn_of_noise(warnings);
  range.warn_of_step(warnings);
  range.warn_of_length(warnings);
  return warnings;
}

double longest_step(const Json& deck) {
  double longest = Spec::unbounded;
  for (const StepLimit& limit : RangeRules(deck).step_limits()) longest = std::min(longest, limit.most / limit.rate);
  return three_digits_under(longest);
}

}  // namespace tuisku
