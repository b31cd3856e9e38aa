#pragma once
// The kernels of a scatter: they check its indices, and cut its terms.

#include "../work.hpp"
#include "digits.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

template <class Integer>
bool are_in_bounds(const bounds_check& work) {
  using integers = vec<Integer>;
  constexpr int lanes = lanes_in<integers>;
  const auto* values = static_cast<const Integer*>(work.values.first);
  const std::int64_t stride = work.values.stride;
  const auto most =
      static_cast<Integer>(lesser<std::int64_t>(work.most, std::make_unsigned_t<Integer>(-1) >> 1));
  // A difference of two numbers that are not negative has no overflow to hide its sign.
  auto signs = bits_of(integers{});
  const auto look = [&](std::int64_t i, int count) {
    read_ahead(values + i * stride);
    const auto some = bits_of(load_lanes<integers>(values + i * stride, stride, count));
    signs |= some | (static_cast<std::make_unsigned_t<Integer>>(most) - some);
    if (!work.never_fall) return;
    const auto next = bits_of(load_lanes<integers>(values + (i + 1) * stride, stride, count));
    signs |= next | (next - some) | (static_cast<std::make_unsigned_t<Integer>>(most) - next);
  };
  for_each_vector<lanes>(work.begin, work.end, look);
  return lane_bits(as<words>(as<integers>(signs) < 0) != 0) == 0;
}

inline void run(bounds_check& work) {
  work.passed =
      work.values.wide ? are_in_bounds<std::int64_t>(work) : are_in_bounds<std::int32_t>(work);
}

inline words load_integers(const integer_run& run, std::int64_t i, int count) {
  const auto load_as = [&]<class Integer>(Integer) {
    const Integer* first = static_cast<const Integer*>(run.first) + i * run.stride;
    read_ahead(first);
    return convert<std::int64_t>(load_lanes<vec<Integer, width>>(first, run.stride, count));
  };
  return run.wide ? load_as(std::int64_t{}) : load_as(std::int32_t{});
}

/// The digits of x 2^exponent, which is finite and a multiple of the window's unit.
template <class Window>
digit_pairs cut_into(doubles x, words exponent) {
  const unpacked term = unpack(x);
  const words position = term.exponent + exponent - Window::lowest_exponent;
  if constexpr (std::is_same_v<Window, double_window>) {
    return cut<Window::digit_bits>(term.mantissa, position);
  } else if constexpr (std::is_same_v<Window, double_product_window>) {
    // Only zero bits lie below the window.
    const words below = position < 0 ? -position : 0;
    return cut<Window::digit_bits>(term.mantissa >> (below & 63), position + below);
  } else {
    // A product of floats has 48 bits; a subnormal factor leaves zeros below the window.
    constexpr int spare = 5;
    const words dropped = position < -spare ? -position : spare;
    return cut<Window::digit_bits>(term.mantissa >> (dropped & 63), position + dropped);
  }
}

/// A float is one digit: a whole number of its limb's unit, which is read off a double's low bits.
template <>
inline digit_pairs cut_into<float_window>(doubles x, words) {
  static_assert(float_window::digit_bits == 16);
  constexpr int least_normal_field = 1023 - 126;
  const auto limb = bits_of(field_of(x, least_normal_field) - least_normal_field) >> 4;
  const auto scale = as<doubles>((1023 - float_window::lowest_exponent - 16 * limb) << 52);
  const auto shifter = splat<doubles>(0x1.8p52);
  return {as<words>(limb), as<words>(bits_of(multiply_add(x, scale, shifter)) - bits_of(shifter)),
          words{}};
}

/// Replaces the digits of a term that is zero or not finite with a 1 in the plane of its tally.
template <class Window>
digit_pairs with_tallies(const digit_pairs& digits, words has_digits, doubles term) {
  using scatter::tally;
  if (lane_bits(~has_digits) == 0) [[likely]] {
    return digits;
  }
  const auto sign = as<words>(bits_of(term) >> 63);
  const words kind = is_nan(term) ? static_cast<int>(tally::nan)
                     : term == 0  ? static_cast<int>(tally::plus_zero) + sign
                                  : static_cast<int>(tally::plus_infinity) + sign;
  // Where terms have two digits it is the upper, as no plane lies above the last tally.
  constexpr int digit = std::is_same_v<Window, float_window> ? 0 : 1;
  return {has_digits ? digits.limb : Window::count + kind - digit,
          has_digits ? digits.low : 1 - digit, has_digits ? digits.high : digit};
}

template <class Window, class R>
void run(cut_terms<Window, R>& shared) {
  constexpr bool has_two_digits = !std::is_same_v<Window, float_window> && !std::is_integral_v<R>;
  const cut_terms<Window, R> work = shared;  // A copy that no store can alias.
  const std::int64_t element_bytes = work.type == code_of<R> ? sizeof(R) : sizeof(R) / 2;
  unsigned_words planes{};
  int entries = 0;
  for_each_vector(0, work.count, [&](int i, int count) {
    const words bin = load_integers(work.bins, i, count) - work.range.first;
    const words is_wanted = (bits_of(bin) < static_cast<std::uint64_t>(work.range.count)) &
                            (lane_numbers<words>() < count);
    const auto put = [&](const digit_pairs& digits, words is_there) {
      // A cell's number fits in 32 bits.
      const auto plane_start =
          as<vec<std::uint32_t>>(digits.limb) * static_cast<std::uint32_t>(work.slots);
      const words cell = as<words>(plane_start) + work.first_slot + bin;
      store(work.cut.cell + entries, is_there ? cell : scatter_digits::no_cell);
      store(work.cut.digit[0] + entries, digits.low);
      if constexpr (has_two_digits) store(work.cut.digit[1] + entries, digits.high);
      planes |= is_there ? splat<unsigned_words>(1) << (bits_of(digits.limb) & 63) : 0;
      entries += width;
    };
    read_ahead(static_cast<const char*>(work.x) + i * work.stride * element_bytes);
    if constexpr (std::is_integral_v<R>) {
      put({words{}, load_integers({work.x, work.stride, work.type == i64}, i, count), words{}},
          is_wanted);
    } else {
      const auto has_digits = [](doubles z) { return is_finite(z) & (z != 0); };
      doubles x = load_reals<R>(work.x, work.type, i * work.stride, work.stride, count);
      if constexpr (std::is_same_v<Window, double_product_window>) {
        const auto y = load_first<doubles>(work.factors + i, count);
        const words is_ordinary = has_digits(x) & has_digits(y);
        const scaled_product product = multiply_exactly(x, y);
        put(with_tallies<Window>(cut_into<Window>(product.high, product.exponent), is_ordinary,
                                 x * y),
            is_wanted);
        put(cut_into<Window>(product.low, product.exponent),
            is_wanted & is_ordinary & (product.low != 0));
      } else {
        if constexpr (std::is_same_v<Window, float_product_window>) {
          x *= convert<double>(load_first<floats>(work.factors + i, count));
        }
        put(with_tallies<Window>(cut_into<Window>(x, words{}), has_digits(x), x), is_wanted);
      }
    }
  });
  shared.entries = entries;
  for (int l = 0; l < width; ++l) shared.planes |= planes[l];
  if constexpr (has_two_digits) shared.planes |= shared.planes << 1 | shared.planes >> 63;
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
