#pragma once
// The random numbers of the cases, on the device and on the host.

#include <cmath>
#include <cstdint>
#include <numbers>

#include "data.hpp"

namespace benchmark {

/// By Box and Muller's method. The last bits differ between the device and the host.
TWINVEC_HOST_DEVICE double standard_normal(std::uint64_t seed, std::uint64_t index) {
  const double up_to_one = static_cast<double>((random_bits(seed, 2 * index) >> 11) + 1) * 0x1p-53;
  const double half_turns = uniform(seed, 2 * index + 1);
#ifdef __CUDA_ARCH__
  const double cosine = cospi(half_turns);
#else
  const double cosine = std::cos(std::numbers::pi * half_turns);
#endif
  return std::sqrt(-2 * std::log(up_to_one)) * cosine;
}

/// A permutation of a line of any length: that of the next power of two, repeated until it lands
/// within the line. Lines of one length are shuffled alike.
TWINVEC_HOST_DEVICE std::uint64_t shuffled_in_line(std::uint64_t index, std::uint64_t length) {
  std::uint64_t power = 1;
  while (power < length) power *= 2;
  std::uint64_t place = shuffled(index, power);
  while (place >= length) place = shuffled(place, power);
  return place;
}

/// A number of random sign, exponent and fraction.
TWINVEC_HOST_DEVICE double widely_spread(std::uint64_t seed, std::uint64_t index, bool for_floats) {
  const std::uint64_t bits = random_bits(seed, 2 * index);
  const std::uint64_t draw = random_bits(seed, 2 * index + 1);
  if (for_floats) {
    return __builtin_bit_cast(
        float, static_cast<std::uint32_t>((bits & 0x807fffffU) | (draw % (255 - 32)) << 23));
  }
  return __builtin_bit_cast(double, (bits & 0x800fffffffffffffU) | (draw % (2047 - 32)) << 52);
}

/// Element `index` of a line of shuffled pairs of x and -x, which are widely spread and drawn from
/// `first_draw` on. In the place of the last pair it is `residue`.
TWINVEC_HOST_DEVICE double wide_element(std::uint64_t seed, std::uint64_t first_draw,
                                        std::uint64_t index, std::uint64_t length, bool for_floats,
                                        double residue) {
  const std::uint64_t place = shuffled_in_line(index, length);
  const std::uint64_t pair = place / 2;
  if (pair == (length - 1) / 2) return residue;
  return (place % 2 == 0 ? 1 : -1) * widely_spread(seed, first_draw + pair, for_floats);
}

}  // namespace benchmark
