#pragma once
// How terms in SIMD lanes are cut into the digits of a fixed-point number, exactly.

#include "elements.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// Signed mantissas, and the weights of their last bits.
struct unpacked {
  words mantissa;
  words exponent;
};

/// At least that of the least normal number, whose scale subnormals have.
inline words field_of(doubles x, int least_normal = 1) {
  // Not every instruction set has the greater of 64-bit numbers.
  const auto halves = as<vec<std::int32_t>>(bits_of(absolute(x)) >> 52);
  const auto least = as<vec<std::int32_t>>(splat<words>(least_normal));
  return as<words>(halves < least ? least : halves);
}

inline unpacked unpack(doubles x) {
  const words field = field_of(x);
  const words magnitude = as<words>(absolute(x)) - ((field - 1) << 52);
  return {as<words>(x) < 0 ? -magnitude : magnitude, field - 1075};
}

/// x y = (high + low) 2^exponent, however large or small finite factors are.
struct scaled_product {
  doubles high;
  doubles low;
  words exponent;
};

inline scaled_product multiply_exactly(doubles x, doubles y) {
  // Each factor comes below 4, with 2^-51 as its last bit.
  const auto scaled = [](doubles z) { return z * as<doubles>((2047 - field_of(z)) << 52); };
  const doubles high = scaled(x) * scaled(y);
  return {high, fused(scaled(x), scaled(y), -high), field_of(x) + field_of(y) - 2048};
}

/// `low` has the bits of one limb, and `high` all those above, with the sign.
struct digit_pairs {
  words limb;
  words low;
  words high;
};

/// Limb k has the bits from `position` k * DigitBits on.
template <int DigitBits>
digit_pairs cut(words mantissa, words position) {
  static_assert(DigitBits == 32 || DigitBits == 52);
  words limb = as<words>(bits_of(position) >> 5);
  words shift = position & 31;
  if constexpr (DigitBits == 52) {
    // Positions are below 2^13, where this is their quotient.
    const auto halves = as<vec<std::uint32_t>>(position);
    limb = as<words>(halves * 10083 >> 19);
    shift = as<words>(halves - as<vec<std::uint32_t>>(limb) * DigitBits);
  }
  constexpr std::uint64_t mask = (std::uint64_t{1} << DigitBits) - 1;
  return {limb, as<words>(bits_of(mantissa) << bits_of(shift) & mask),
          mantissa >> (DigitBits - shift)};
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
