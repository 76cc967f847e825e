// Random numbers as a function of what they are for, so that none depends on the layout or the order of work.
#pragma once

#include "physics/real3.hpp"

namespace tuisku {

class Random {
 public:
  constexpr Random() = default;
  constexpr explicit Random(std::uint64_t seed) : state_(mix(seed + increment)) {}

  /// An independent stream, named by `key`.
  [[nodiscard]] constexpr Random branch(std::uint64_t key) const { return Random(state_ ^ mix(key + increment)); }

  /// In (0, 1), never at either end.
  constexpr double uniform() { return (double(mix(state_ += increment) >> 12) + 0.5) * 0x1p-52; }

  /// As if `uniform` were called so many times.
  constexpr void skip(std::uint64_t count) { state_ += count * increment; }

  /// Two independent standard normal values, by the Box–Muller transform.
  KOKKOS_INLINE_FUNCTION std::array<double, 2> normal_pair() {
    const double radius = std::sqrt(-2 * std::log(uniform())), angle = 2 * pi * uniform();
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }

  KOKKOS_INLINE_FUNCTION Real3 normal_triple() {
    const double across = std::sqrt(-2 * std::log(uniform())), along = std::sqrt(-2 * std::log(uniform()));
    const std::array<double, 2> around = turn();
    return {across * around[0], across * around[1], along * turn()[0]};
  }

  /// The cosine and the sine of an angle that is even over the circle, to a part in 10⁷.
  KOKKOS_FORCEINLINE_FUNCTION std::array<double, 2> turn() { return turn(uniform()); }
  KOKKOS_FORCEINLINE_FUNCTION static std::array<double, 2> turn(double share) {
    const double x = (share - 0.5) * (pi / 2), xx = x * x;  // a quarter of the angle
    const double sine = x * (1 - xx * (1.0 / 6 - xx * (1.0 / 120 - xx * (1.0 / 5040 - xx * (1.0 / 362880)))));
    const double half_cosine = 1 - 2 * sine * sine, half_sine = 2 * sine * std::sqrt(1 - sine * sine);
    return {1 - 2 * half_sine * half_sine, 2 * half_sine * half_cosine};
  }

  /// A unit vector, even over the sphere.
  KOKKOS_INLINE_FUNCTION Real3 direction() {
    const double z = 2 * uniform() - 1, radius = std::sqrt(1 - z * z);
    const std::array<double, 2> around = turn();
    return {radius * around[0], radius * around[1], z};
  }

  /// From the gamma distribution of this shape and a unit scale, by the method of Marsaglia and Tsang (2000).
  KOKKOS_INLINE_FUNCTION double gamma(double shape) {
    // Their method needs a shape of one or more, so a value of the next higher shape is scaled down.
    const double d = shape + 2.0 / 3, lowered = std::pow(uniform(), 1 / shape);
    while (true) {
      const double x = normal_pair()[0], root = 1 + x / std::sqrt(9 * d), v = root * root * root;
      if (v > 0 && std::log(uniform()) < x * x / 2 + d * (1 - v + std::log(v))) return d * v * lowered;
    }
  }

 private:
  // The constants of SplitMix64 (Steele, Lea and Flood 2014), with Stafford's mixer 13.
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }

  std::uint64_t state_ = 0;
};

}  // namespace tuisku
