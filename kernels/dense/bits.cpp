#include "kernels/dense/bits.hpp"

#include "kernels/dense/long_loops.hpp"

namespace tuisku {

std::uint64_t word_sum(const void* data, std::size_t bytes) {
  const auto* words = static_cast<const std::uint32_t*>(data);
  return long_sum<std::uint64_t>("tuisku::bits::word_sum", words, std::int64_t(bytes / sizeof(*words)));
}

void flip_bit(void* data, std::size_t bit) {
  auto* bytes = static_cast<unsigned char*>(data);
  for_each_piece(
      "tuisku::bits::flip", 1, KOKKOS_LAMBDA(int) { bytes[bit / 8] ^= 1U << bit % 8; });
}

}  // namespace tuisku
