// The precisions in which a matrix can be stored for the SYMV.
#pragma once

#include <Kokkos_Macros.hpp>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

namespace tuisku {

/// The upper half of a float: its whole range, and 8 of its 24 bits of precision.
struct Bfloat16 {
  std::uint16_t bits;

  Bfloat16() = default;
  /// To the nearest, with ties to even.
  KOKKOS_INLINE_FUNCTION explicit Bfloat16(double value) {
    const auto single = float(value);
    std::uint32_t word = 0;
    memcpy(&word, &single, sizeof word);
    bits = std::uint16_t((word + 0x7fff + (word >> 16 & 1)) >> 16);
  }
  KOKKOS_FORCEINLINE_FUNCTION operator float() const { return of_pair(bits, 0); }

  /// The first or the second of two that were loaded as one word.
  KOKKOS_FORCEINLINE_FUNCTION static float of_pair(std::uint32_t pair, int which) {
    const std::uint32_t word = which == 0 ? pair << 16 : pair & 0xffff0000;
    float single = 0;
    memcpy(&single, &word, sizeof single);
    return single;
  }
};

template <class Stored>
inline constexpr bool is_mixed = std::is_same_v<Stored, Bfloat16>;

/// The type of the vectors and sums that go with a stored type.
template <class Stored>
using RealFor = std::conditional_t<is_mixed<Stored>, float, Stored>;

enum class Precision { double_precision, single, mixed };
inline const std::array<std::string, 3> precision_names{"double", "single", "mixed"};

/// Of one of those names.
inline Precision precision_named(const std::string& name) {
  return name == "double" ? Precision::double_precision : (name == "single" ? Precision::single : Precision::mixed);
}

template <class Stored>
inline constexpr Precision precision_of = is_mixed<Stored>
                                              ? Precision::mixed
                                              : (sizeof(Stored) == 4 ? Precision::single : Precision::double_precision);

/// Returns act(value), for a value of the type that is stored.
template <class Act>
auto with_stored_type(Precision precision, Act act) {
  if (precision == Precision::mixed) return act(Bfloat16{});
  if (precision == Precision::single) return act(float{});
  return act(double{});
}

}  // namespace tuisku
