// The momentum that a flow gives a point charge, while its particles are between two distances from it.
#pragma once

#include <algorithm>

#include "physics/real3.hpp"

namespace tuisku {

/// All of it is for a unit mass and a unit density, and along the flow.
struct CoulombShell {
  double strength;  ///< qQ/4πε0 m
  double body;      ///< the radius that absorbs
  double inner, outer;

  /// From one particle with this speed and impact parameter. At the angle δ from its closest approach, its orbit has
  /// 1/r = A cos δ − κ. The impulse is strength/(angular momentum) times the change in the sine of the angle swept.
  [[nodiscard]] double impulse(double speed, double miss) const {
    const double kappa = strength / std::pow(speed * miss, 2), a = std::hypot(1 / miss, kappa);
    const auto cosine = [&](double r) { return std::clamp((1 / r + kappa) / a, -1.0, 1.0); };
    const auto sine = [&](double r) { return std::sqrt(1 - cosine(r) * cosine(r)); };
    const double even = kappa / a * (sine(outer) - sine(inner)), odd = (cosine(inner) - cosine(outer)) / (a * miss);
    return strength / (speed * miss) * (cosine(body) < 1 ? even + odd : 2 * even);
  }

  /// From a cold beam.
  [[nodiscard]] double drag(double speed) const {
    constexpr int points = 96;
    constexpr double span = 9;  // of the logarithm of the impact parameter
    const double widest = outer * std::sqrt(std::max(0.0, 1 - 2 * strength / (speed * speed * outer)));
    double sum = 0;
    for (int n = 0; n < points && widest > 0; ++n) {
      // The points crowd at the widest orbit, where the impulse falls to zero as a square root.
      const double t = (n + 0.5) / points, depth = span + std::log(outer / inner),
                   miss = widest * std::exp(-depth * t * t);
      sum += 2 * pi * miss * miss * impulse(speed, miss) * 2 * depth * t / points;
    }
    return speed * sum;
  }

  /// From a Maxwellian that drifts.
  [[nodiscard]] double drag(double drift, double thermal_speed) const {
    constexpr int points = 24;
    if (thermal_speed < 1e-3 * drift) return drag(drift);
    const double low = std::max(0.0, drift - 6 * thermal_speed), step = (drift + 6 * thermal_speed - low) / points;
    const auto gauss = [&](double v) { return std::exp(-v * v / (2 * thermal_speed * thermal_speed)); };
    double sum = 0;
    for (int n = 0; n < points; ++n) {
      const double v = low + (n + 0.5) * step, z = drift * v / (thermal_speed * thermal_speed);
      // The share of this speed, times the mean cosine of its angle to the drift.
      const double moment =
          z < 1e-3 ? 2 * z * z / 3 * gauss(v) : (1 - 1 / z) * gauss(v - drift) + (1 + 1 / z) * gauss(v + drift);
      sum += v * moment / (drift * thermal_speed * std::sqrt(2 * pi)) * drag(v) * step;
    }
    return sum;
  }
};

}  // namespace tuisku
