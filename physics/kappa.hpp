// A kappa distribution is a mixture of Maxwellians. Each has the thermal speed times a *scale* √((κ − 3/2)/G), where G
// has the gamma distribution of the shape κ − 1/2. The mean of the scale's square is one, which keeps the mean energy.
#pragma once

#include "physics/random.hpp"

namespace tuisku {

struct Kappa {
  double index = 0;  ///< κ; zero for a Maxwellian
  double mean_scale = 1;

  static Kappa of(double index) {
    if (index == 0) return {};
    return {index, std::sqrt(index - 1.5) * std::exp(std::lgamma(index - 1) - std::lgamma(index - 0.5))};
  }

  [[nodiscard]] constexpr bool is_maxwellian() const { return index == 0; }
  /// Its Debye length over that of a Maxwellian of the same mean energy.
  [[nodiscard]] double debye_ratio() const { return is_maxwellian() ? 1 : std::sqrt((index - 1.5) / (index - 0.5)); }

  /// Of a particle in a volume or, `by_flux`, of one that its thermal motion brings through a plane.
  KOKKOS_INLINE_FUNCTION double scale(Random& random, bool by_flux = false) const {
    return is_maxwellian() ? 1 : std::sqrt((index - 1.5) / random.gamma(index - (by_flux ? 1 : 0.5)));
  }

  /// The mean of value(scale), for a value that grows no faster than the scale. It is a trapezoidal rule in ln G.
  template <class Value>
  [[nodiscard]] double mean_of(Value value) const {
    if (is_maxwellian()) return value(1.0);
    constexpr int points = 200;
    const double shape = index - 0.5, width = 1 / std::sqrt(shape), low = -6 * width - 40 / shape, high = 6 * width;
    double sum = 0, weights = 0;
    for (int n = 0; n <= points; ++n) {
      const double t = low + (high - low) * n / points, weight = std::exp(shape * (t - std::expm1(t)));
      sum += weight * value(debye_ratio() * std::exp(-t / 2));
      weights += weight;
    }
    return sum / weights;
  }
};

}  // namespace tuisku
