#pragma once
// The element-wise arithmetic of 16-bit numbers, a vector at a time.

#include "elements.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// Floats that round to 16 bits as the exact results do. Floats have more than twice those numbers'
/// digits, so rounding the sum or the product of two of them twice is harmless.
struct short_lanes {
  static constexpr int lanes = 2 * width;
  vec<float> values;
};

inline short_lanes plus(short_lanes x, short_lanes y) { return {x.values + y.values}; }
inline short_lanes minus(short_lanes x, short_lanes y) { return {x.values - y.values}; }
inline short_lanes times(short_lanes x, short_lanes y) { return {x.values * y.values}; }

/// Calls f with each half of the lanes as doubles, where products with floats are exact. Its
/// results keep 14 bits, the last of which notes any that are cut off; floats hold that even for
/// the least bfloat16.
template <class... Shorts>
short_lanes in_doubles(auto f, Shorts... x) {
  const auto one_half = [&]<int First>() {
    constexpr std::uint64_t cut_off = (std::uint64_t{1} << 39) - 1;
    const unsigned_words bits = bits_of(
        f(convert<double>(pick<[](int l) { return First + l; }, width>(x.values, x.values))...));
    return convert<float>(as<doubles>((bits | ((bits & cut_off) + cut_off)) & ~cut_off));
  };
  return {pick<[](int l) { return l; }, 2 * width>(one_half.template operator()<0>(),
                                                   one_half.template operator()<width>())};
}

inline short_lanes times(float a, short_lanes x) {
  return in_doubles([a](doubles u) { return double{a} * u; }, x);
}

inline short_lanes combination(float a, short_lanes x, float b, short_lanes y) {
  return in_doubles(
      [a, b](doubles u, doubles v) { return add_to_odd(double{a} * u, double{b} * v); }, x, y);
}

inline short_lanes times_plus(float a, short_lanes x, short_lanes y) {
  return combination(a, x, 1, y);
}

template <class T>
void store_shorts(T* to, std::int64_t stride, int count, short_lanes x) {
  using words16 = vec<std::uint16_t, short_lanes::lanes>;
  const vec<float> values = is_nan(x.values) ? __builtin_nanf("") : x.values;
  words16 encoded;
  if constexpr (std::is_same_v<T, half>) {
    encoded = narrow_to_halves(values);
  } else {
    const auto bits = bits_of(values);
    encoded = __builtin_convertvector((bits + 0x7fffU + (bits >> 16 & 1U)) >> 16, words16);
  }
  store_lanes(reinterpret_cast<std::uint16_t*>(to), stride, count, encoded);
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
