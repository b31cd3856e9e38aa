#pragma once
// Element types as values, and one number type that holds any element exactly. With these a test
// body is compiled once and not once a type.

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <twinvec/half.hpp>

namespace tests {

using real = long double;
using number = std::complex<real>;
using numbers = std::vector<number>;
static_assert(std::numeric_limits<real>::digits >= 64, "a real must hold any 64-bit integer");

inline constexpr real inf = std::numeric_limits<real>::infinity();
inline constexpr real nan = std::numeric_limits<real>::quiet_NaN();

enum class type { f32, f64, c32, c64, f16, bf16, i32, i64 };

inline constexpr std::array all_types{type::f32, type::f64,  type::c32, type::c64,
                                      type::f16, type::bf16, type::i32, type::i64};
inline constexpr std::array float_and_double{type::f32, type::f64};
inline constexpr std::array real_types{type::f32, type::f64, type::f16, type::bf16};

template <class T, class... Choices>
constexpr bool is_one_of(T value, Choices... choices) {
  return ((value == choices) || ...);
}

struct format {
  const char* name;
  std::size_t bytes;
  int precision;     ///< In bits; of each part of a complex number.
  int min_exponent;  ///< 2 to this power is the least positive value.
  int max_exponent;  ///< 2 to this power is too large.
};

const format& format_of(type element);
std::string name_of(type element);

constexpr bool is_complex(type t) { return t == type::c32 || t == type::c64; }
constexpr bool is_short(type t) { return t == type::f16 || t == type::bf16; }
constexpr bool is_integer(type t) { return t == type::i32 || t == type::i64; }

/// The type of each part of a complex number; any other type itself.
constexpr type part_type(type t) {
  return t == type::c32 ? type::f32 : t == type::c64 ? type::f64 : t;
}
/// The type of a coefficient, and of a least or greatest element.
constexpr type scalar_type(type t) { return is_short(t) ? type::f32 : t; }
/// The type of a sum.
constexpr type sum_type(type t) { return is_integer(t) ? type::i64 : scalar_type(t); }

/// Calls `f` with a zero of the C++ type.
template <class F>
void with_type(type element, F f) {
  switch (element) {
    case type::f32: return f(float{});
    case type::f64: return f(double{});
    case type::c32: return f(std::complex<float>{});
    case type::c64: return f(std::complex<double>{});
    case type::f16: return f(twinvec::half{});
    case type::bf16: return f(twinvec::bfloat16{});
    case type::i32: return f(std::int32_t{});
    case type::i64: return f(std::int64_t{});
  }
}

void store(type element, number value, void* target);
number load(type element, const void* source);

/// A value of the type close to `value`. Integer types need one in range.
number representable(type element, number value);

real power_of_two(int exponent);

/// Whether two elements have the same bits, taking every NaN for the same.
bool same_bits(number a, number b);

/// Hexadecimal, so that nothing is lost.
std::string to_text(number value);
/// The size and the first few values.
std::string to_text(const numbers& values);

/// Fails the case, naming the first difference, unless the two have the same bits.
void check_same(const numbers& got, const numbers& expected, const std::string& what);

}  // namespace tests
