#pragma once

#include <twinvec/detail/exact/rounded.hpp>
#include <twinvec/detail/loop/goal.hpp>

namespace twinvec::detail {

/// The nearest double, for a sum of 64-bit integers.
TWINVEC_OUT_OF_LINE double integer_mean(int128 sum, std::int64_t count) {
  constexpr std::int64_t exact_in_double = std::int64_t{1} << 53;
  if (count == 0) return not_a_number();
  if (sum == 0) return 0;
  const auto magnitude = static_cast<uint128>(sum < 0 ? -sum : sum);
  if (magnitude <= exact_in_double && count <= exact_in_double) {
    return static_cast<double>(static_cast<std::int64_t>(sum)) / static_cast<double>(count);
  }
  const int room = 127 - bit_length(magnitude);
  const format to = format_of(f64);
  return from_bits(nearest(quotient({magnitude << room, -room, false}, count), to) |
                   (sum < 0 ? to.sign : 0));
}

/// 192 bits in two's complement: no sum of products of 64-bit integers overflows on the way.
struct integer_sum {
  std::uint64_t low;
  std::uint64_t middle;
  std::int64_t high;

  TWINVEC_HOST_DEVICE static integer_sum identity() { return {0, 0, 0}; }

  TWINVEC_HOST_DEVICE void merge(const integer_sum& other) {
    const uint128 bottom = lower_bits() + other.lower_bits();
    high += other.high + (bottom < other.lower_bits() ? 1 : 0);
    low = static_cast<std::uint64_t>(bottom);
    middle = static_cast<std::uint64_t>(bottom >> 64);
  }

  TWINVEC_HOST_DEVICE void add(int128 x) {
    merge({static_cast<std::uint64_t>(x), static_cast<std::uint64_t>(x >> 64), x < 0 ? -1 : 0});
  }

  TWINVEC_HOST_DEVICE void add_magnitude(auto x) { add(x < 0 ? -int128{x} : int128{x}); }

  TWINVEC_HOST_DEVICE void add_product(std::int32_t x, std::int32_t y) {
    const std::int64_t product = std::int64_t{x} * y;
    add(product);
  }
  TWINVEC_HOST_DEVICE void add_product(std::int64_t x, std::int64_t y) { add(int128{x} * y); }

  /// Writes no sum that does not fit in 64 bits.
  [[nodiscard]] TWINVEC_HOST_DEVICE bool finish(const goal& goal, int k) const {
    if (goal.what == formula::mean) {
      goal.result<double>(k) = integer_mean(static_cast<int128>(lower_bits()), goal.count);
      return true;
    }
    const auto value = static_cast<std::int64_t>(low);
    const std::int64_t sign = value >> 63;
    if (static_cast<std::int64_t>(middle) != sign || high != sign) return false;
    goal.result<std::int64_t>(k) = value;
    return true;
  }

 private:
  [[nodiscard]] TWINVEC_HOST_DEVICE uint128 lower_bits() const {
    return uint128{middle} << 64 | low;
  }
};

}  // namespace twinvec::detail
