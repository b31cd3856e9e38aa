#pragma once
// The second pass's accumulator: a fixed-point number that one thread owns, exact for any terms.

#include <type_traits>

#include "../fixed_point.hpp"
#include "rounded.hpp"

namespace twinvec::detail {

/// The bits that terms of one kind can reach. Limb k weighs 2^(lowest_exponent + k * digit_bits);
/// the top limb also has room for the carries of 2^40 terms.
template <int LowestExponent, int DigitBits, int Count>
struct limb_window {
  static constexpr int lowest_exponent = LowestExponent;
  static constexpr int digit_bits = DigitBits;
  static constexpr int count = Count;
};

// With 16-bit digits a shifted float has at most 39 bits, and so touches one limb. With 52-bit
// digits a double touches two, and the 106-bit product of two mantissas three.
using float_window = limb_window<-149, 16, 17>;
using float_product_window = limb_window<-350, 52, 13>;  // Exact as doubles, 2^-298 and up.
using double_window = limb_window<-1074, 52, 41>;
using double_product_window = limb_window<-2148, 52, 82>;

template <class Terms>
using window_for =
    std::conditional_t<std::is_same_v<typename Terms::real, float>,
                       std::conditional_t<Terms::products, float_product_window, float_window>,
                       std::conditional_t<Terms::products, double_product_window, double_window>>;

/// Adds terms without carrying, into 64-bit limbs that lie `stride` apart in the caller's memory.
template <class Window>
class limbs {
 public:
  TWINVEC_HOST_DEVICE limbs(std::int64_t* first, int stride) : first_{first}, stride_{stride} {
    TWINVEC_NO_UNROLL
    for (int k = 0; k < Window::count; ++k) limb(k) = 0;
  }

  TWINVEC_HOST_DEVICE std::int64_t& limb(int k) {
    const int offset = k * stride_;
    return first_[offset];
  }

  TWINVEC_HOST_DEVICE void add(float x) {
    if constexpr (std::is_same_v<Window, float_window>) {
      const std::uint32_t bits = bits_of(x);
      const std::uint32_t magnitude = bits & 0x7fffffffU;
      note_sign(bits);
      // An infinity or NaN also lands in a limb, where it is ignored.
      if (magnitude >= 0x7f800000U) special_ += x;
      const std::uint32_t position = greater(magnitude >> 23, 1U) - 1;
      const auto mantissa = static_cast<std::int32_t>(magnitude - (position << 23));
      const std::int32_t scale = (static_cast<std::int32_t>(bits) >> 31 | 1) << (position % 16);
      limb(static_cast<int>(position / 16)) += std::int64_t{mantissa} * scale;
    } else {
      add(to_double(x));
    }
  }

  TWINVEC_HOST_DEVICE void add(double x) {
    note_sign(high_word(x));
    if (!is_finite(x)) return add_special(x);
    const scaled value = decompose(x);
    // Only a zero can lie below the window.
    const int position = greater(value.exponent - Window::lowest_exponent, 0);
    const auto [k, shift] = place(position);
    limb(k) += low_digit(static_cast<std::uint64_t>(value.mantissa) << shift);
    limb(k + 1) += value.mantissa >> (digit_bits - shift);
  }

  TWINVEC_HOST_DEVICE void add_product(float x, float y) { add(to_double(x) * to_double(y)); }

  TWINVEC_HOST_DEVICE void add_product(double x, double y) {
    note_sign(high_word(x) ^ high_word(y));
    if (!is_finite(x) || !is_finite(y)) return add_special(x * y);
    const scaled a = decompose(x);
    const scaled b = decompose(y);
    const int128 product = int128{a.mantissa} * b.mantissa;
    const auto low = static_cast<std::uint64_t>(low_digit(static_cast<std::uint64_t>(product)));
    const auto high = static_cast<std::int64_t>(product >> digit_bits);
    const auto [k, shift] = place(a.exponent + b.exponent - Window::lowest_exponent);
    limb(k) += low_digit(low << shift);
    limb(k + 1) +=
        low_digit(static_cast<std::uint64_t>(high) << shift | low >> (digit_bits - shift));
    limb(k + 2) += high >> (digit_bits - shift);
  }

  /// Expanded, because x - y may round or overflow.
  template <class T>
  TWINVEC_HOST_DEVICE void add_squared_difference(T x, T y) {
    if (!is_finite(to_double(x)) || !is_finite(to_double(y))) {
      return add_special(to_double((x - y) * (x - y)));
    }
    TWINVEC_NO_UNROLL
    for (int k = 0; k < 4; ++k) add_product(k < 2 ? x : -y, k % 2 == 0 ? x : -y);
  }

  /// Call before adding up to `terms` more; carries if they might overflow a limb.
  TWINVEC_HOST_DEVICE void make_room(int terms) {
    if (pending_ + terms > most_pending) carry();
    pending_ += terms;
  }

  /// Leaves each limb but the top one below 2^digit_bits.
  TWINVEC_HOST_DEVICE void carry() {
    std::int64_t carried = 0;
    TWINVEC_NO_UNROLL
    for (int k = 0; k < Window::count - 1; ++k) {
      const std::int64_t value = limb(k) + carried;
      limb(k) = low_digit(static_cast<std::uint64_t>(value));
      carried = value >> digit_bits;
    }
    limb(Window::count - 1) += carried;
    pending_ = 0;
  }

  /// The `fixed_point::flag`s of the terms so far.
  [[nodiscard]] TWINVEC_HOST_DEVICE unsigned flags() const {
    const unsigned signs = (all_signs_ >> 31 == 0 ? unsigned{fixed_point::saw_plus_sign} : 0U) |
                           (any_signs_ >> 31 != 0 ? unsigned{fixed_point::saw_minus_sign} : 0U);
    if (special_ == 0) return signs;
    if (special_ > 0) return fixed_point::saw_plus_infinity;
    return special_ < 0 ? fixed_point::saw_minus_infinity : fixed_point::saw_nan;
  }

 private:
  static constexpr int digit_bits = Window::digit_bits;
  /// A term adds at most 2^53 to a limb of 52-bit digits, or 2^39 to one of 16-bit digits.
  static constexpr int most_pending = digit_bits == 52 ? 1020 : 1 << 23;

  /// mantissa * 2^exponent.
  struct scaled {
    std::int64_t mantissa;
    int exponent;
  };

  struct placement {
    int limb;
    int shift;
  };

  TWINVEC_HOST_DEVICE static std::uint32_t high_word(double x) {
    return static_cast<std::uint32_t>(bits_of(x) >> 32);
  }

  TWINVEC_HOST_DEVICE static scaled decompose(double x) {
    const std::uint32_t position = greater((high_word(x) >> 20) & 0x7ffU, 1U) - 1;
    // Taking all but 1 off the exponent field leaves the hidden bit of a normal number.
    const auto mantissa =
        static_cast<std::int64_t>((bits_of(x) << 1 >> 1) - (std::uint64_t{position} << 52));
    const std::int64_t sign = static_cast<std::int64_t>(bits_of(x)) >> 63;
    return {(mantissa ^ sign) - sign, static_cast<int>(position) - 1074};
  }

  TWINVEC_HOST_DEVICE static placement place(int position) {
    const auto bit = static_cast<unsigned>(position);
    return {static_cast<int>(bit / digit_bits), static_cast<int>(bit % digit_bits)};
  }

  TWINVEC_HOST_DEVICE static std::int64_t low_digit(std::uint64_t bits) {
    return static_cast<std::int64_t>(bits & ((std::uint64_t{1} << digit_bits) - 1));
  }

  TWINVEC_HOST_DEVICE void note_sign(std::uint32_t word) {
    all_signs_ &= word;
    any_signs_ |= word;
  }

  TWINVEC_HOST_DEVICE void add_special(double x) { special_ += to_float(x); }

  std::int64_t* first_;
  int stride_;
  int pending_ = 0;
  std::uint32_t all_signs_ = ~0U;
  std::uint32_t any_signs_ = 0;
  float special_ = 0;  ///< The sum of the terms that are not finite.
};

/// Stands for all the sums of a terms object, and keeps the terms of one. The second pass sweeps
/// the data once for each sum, so that a thread never needs more than one set of limbs.
template <class Limbs>
struct one_of_sums {
  Limbs& target;
  int wanted;
  bool keep = true;

  TWINVEC_HOST_DEVICE one_of_sums operator[](int k) const { return {target, wanted, k == wanted}; }

  template <class T>
  TWINVEC_HOST_DEVICE void add(T x) const {
    if (keep) target.add(x);
  }
  template <class T>
  TWINVEC_HOST_DEVICE void add_product(T x, T y) const {
    if (keep) target.add_product(x, y);
  }
  template <class T>
  TWINVEC_HOST_DEVICE void add_squared_difference(T x, T y) const {
    if (keep) target.add_squared_difference(x, y);
  }
};

/// Calls add(digit, amount) so that a `fixed_point` grows by limb k's `value`.
template <class Window, class Add>
TWINVEC_HOST_DEVICE void spread_limb(int k, std::int64_t value, Add add) {
  if (value == 0) return;
  const int position =
      Window::lowest_exponent + k * Window::digit_bits - fixed_point::lowest_exponent;
  const int digit = position / fixed_point::digit_bits;
  const int128 shifted = int128{value} << (position % fixed_point::digit_bits);
  add(digit, std::int64_t{static_cast<std::uint32_t>(shifted)});
  add(digit + 1, std::int64_t{static_cast<std::uint32_t>(shifted >> 32)});
  add(digit + 2, static_cast<std::int64_t>(shifted >> 64));
}

/// Adds the limbs to a total that no other thread is writing.
template <class Window>
TWINVEC_HOST_DEVICE void add_limbs(fixed_point& total, limbs<Window>& own) {
  total.flags |= own.flags();
  TWINVEC_NO_UNROLL
  for (int k = 0; k < Window::count; ++k) {
    spread_limb<Window>(k, own.limb(k),
                        [&](int digit, std::int64_t amount) { total.digits[digit] += amount; });
  }
}

}  // namespace twinvec::detail
