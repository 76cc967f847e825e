#include "src/deck/range.hpp"

#include <fmt/format.h>

#include "src/deck/scales.hpp"

namespace tuisku {
namespace {

/// rate · dt may be `most` at most.
struct StepLimit {
  double rate, most;
  std::string what, effect;
};

double three_digits_under(double x) {
  if (!std::isfinite(x) || x <= 0) return x;
  const double unit = std::pow(10, std::floor(std::log10(x)) - 2);
  return std::stod(fmt::format("{:.2e}", std::floor(x / unit * (1 + 1e-12)) * unit));
}

class Range {
 public:
  explicit Range(const Json& deck) : deck_(deck), scales_(deck), implicit_(deck["scheme"] == "implicit") {
    for (const auto& entry : deck["species"].items())
      if (const SpeciesValues values(deck, entry.value()); values.density > 0)
        species_.push_back({entry.key(), entry.value(), values});
    for (const Json& conductor : deck["conductors"]) add_surface(conductor["potential"]);
    for (int w = 0; w < wall_count; ++w) {
      const Json wall = wall_of(deck, w);
      if (wall == "periodic" || wall["particles"] == "reflect") continue;
      if (wall["particles"] == "absorb") has_surfaces_ = true;
      if (wall.contains("potential")) add_potential(wall["potential"]);
      if (wall.contains("potential") && wall["particles"] == "open") plasma_potentials_.push_back(wall["potential"]);
    }
    has_surfaces_ = has_surfaces_ || highest_ > lowest_;
  }

  [[nodiscard]] std::vector<StepLimit> step_limits() const {
    std::vector<StepLimit> limits;
    bool waves = false;
    for (const Kind& kind : species_) {
      limits.push_back({scales_.cell_rate(kind.values), 1.5,
                        fmt::format("the cells that '{}' cross in a step", kind.name),
                        "they skip over the field's structure"});
      waves = waves || kind.settings.contains("perturbation");
      if (has_surfaces_) add_gyration_limit(kind, limits);
    }
    if (!implicit_ || waves)
      limits.push_back({scales_.plasma_frequency, 1, "ω_p dt",
                        implicit_ ? "a wave's frequency is too low" : "the explicit scheme heats the plasma"});
    return limits;
  }

  void warn_of_step(Warnings& warnings) const {
    const double dt = deck_["time"]["dt"];
    const std::vector<StepLimit> limits = step_limits();
    const auto excess = [](const StepLimit& limit) { return limit.rate / limit.most; };
    const auto worst = std::max_element(limits.begin(), limits.end(),
                                        [&](const auto& a, const auto& b) { return excess(a) < excess(b); });
    if (worst == limits.end() || excess(*worst) * dt <= 1 + 1e-9) return;
    warnings.push_back(
        {"step", worst->rate * dt, worst->most,
         fmt::format("{} is {:.3g}, and above {:.3g} {}; use a time.dt of {:g} or less, or 'auto'", worst->what,
                     worst->rate * dt, worst->most, worst->effect, three_digits_under(1 / excess(*worst)))});
  }

  void warn_of_noise(Warnings& warnings) const { (void)warnings; }

  void warn_of_length(Warnings& warnings) const {
    if (!has_surfaces_) return;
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

  void add_potential(double potential) {
    lowest_ = std::min(lowest_, potential);
    highest_ = std::max(highest_, potential);
  }

  void add_surface(const Json& potential) {
    has_surfaces_ = true;
    if (potential.is_number()) add_potential(potential);
    for (const Json& row : potential.is_array() ? potential : Json::array()) add_potential(row[1]);
    follows_ = follows_ || potential.is_string() || potential.is_object();
  }

  /// The scheme widens a gyro-orbit by √(1 + (ω_c dt/2)²), which matters only if the orbit is not far under a cell.
  void add_gyration_limit(const Kind& kind, std::vector<StepLimit>& limits) const {
    constexpr double most_turn = 0.9, harmless_cells = 0.3;
    const double turn = std::abs(kind.values.charge) / kind.values.mass * norm(deck_["magnetic_field"].get<Real3>());
    const double cells = scales_.cell_rate(kind.values);
    const std::string effect = "its gyro-orbits are too wide, and so are the currents across the magnetic field";
    if (turn / most_turn < cells / harmless_cells)
      limits.push_back({turn, most_turn, fmt::format("ω_c dt of '{}'", kind.name), effect});
    else
      limits.push_back({cells, harmless_cells,
                        fmt::format("with ω_c dt over {}, the cells that '{}' cross in a step", most_turn, kind.name),
                        effect});
  }

  /// In its own kT, and no more than leaves a current to measure. A floating body is taken to be at −3 kT/e.
  [[nodiscard]] double barrier(const Kind& kind) const {
    const SpeciesValues& values = kind.values;
    const double thermal = *std::max_element(values.thermal_speed.begin(), values.thermal_speed.end());
    if (thermal == 0 || !has_surfaces_) return 0;
    const double plasma = plasma_potentials_.empty() ? (values.charge < 0 ? highest_ : lowest_) : plasma_potentials_[0];
    const double rise = highest_ < lowest_ ? 0 : values.charge * ((values.charge < 0 ? lowest_ : highest_) - plasma);
    return std::clamp(rise / (values.mass * thermal * thermal), follows_ && values.charge < 0 ? 3.0 : 0.0, 6.0);
  }

  /// From a wall to the middle, at its own speed or, if that is greater, at the speed of sound.
  [[nodiscard]] double crossing_time(const Kind& kind) const {
    double temperature = 0, rate = 0;
    for (const Kind& other : species_)
      temperature = std::max(temperature, other.values.mass * std::pow(norm(other.values.thermal_speed), 2) / 3);
    for (int a = 0; a < 3; ++a)
      if (wall_of(deck_, low_wall(a)) != "periodic" || !deck_["conductors"].empty())
        rate = std::max(rate, scales_.edges[a] == 0
                                  ? 0
                                  : std::hypot(std::sqrt(temperature / kind.values.mass), kind.values.drift[a]) /
                                        deck_["grid"]["size"][a].get<double>());
    return 0.5 / rate;
  }

  const Json& deck_;
  Scales scales_;
  bool implicit_;
  std::vector<Kind> species_;
  bool has_surfaces_ = false;                                     ///< that have sheaths
  bool follows_ = false;                                          ///< some conductor floats, or is relative to another
  double lowest_ = Spec::unbounded, highest_ = -Spec::unbounded;  ///< of the given potentials
  std::vector<double> plasma_potentials_;                         ///< of the open walls
};

}  // namespace

Warnings range_warnings(const Json& deck) {
  const Range range(deck);
  Warnings warnings;
  range.warn_of_step(warnings);
  range.warn_of_noise(warnings);
  range.warn_of_length(warnings);
  return warnings;
}

double longest_step(const Json& deck) {
  double longest = Spec::unbounded;
  for (const StepLimit& limit : Range(deck).step_limits()) longest = std::min(longest, limit.most / limit.rate);
  return three_digits_under(longest);
}

}  // namespace tuisku
