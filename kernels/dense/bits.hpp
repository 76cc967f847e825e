// Arrays as bits, for the acceptance test.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tuisku {

/// The sum of the 32-bit words in device memory, which every single flipped bit changes.
std::uint64_t word_sum(const void* data, std::size_t bytes);

/// Flips one bit of device memory, counted from the lowest of the first byte.
void flip_bit(void* data, std::size_t bit);

}  // namespace tuisku
