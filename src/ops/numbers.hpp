#pragma once
// The arithmetic of each element type, with every rounding written out. A function object that
// takes its elements as `auto` can also be given SIMD vectors of them: see cpu/simd/elements.hpp.

#include <concepts>
#include <type_traits>

#include <twinvec/detail/api/element.hpp>
#include <twinvec/detail/exact/rounded.hpp>
#include <twinvec/detail/loop/operands.hpp>

namespace twinvec::detail {

/// Exact: 16-bit floats become floats, and other types stay.
template <class T>
TWINVEC_HOST_DEVICE scalar_t<T> widen(T x) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, half>) {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x.bits()));
    return wide;
  }
#endif
  return x;
}

/// Rounds a double once to a 16-bit float.
template <class T>
TWINVEC_HOST_DEVICE T narrow(double x) {
#ifdef __CUDA_ARCH__
  std::uint16_t bits;
  if constexpr (std::is_same_v<T, half>) {
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x));
    return T::from_bits(bits);
  } else if constexpr (__CUDA_ARCH__ >= 900) {
    asm("cvt.rn.bf16.f64 %0, %1;" : "=h"(bits) : "d"(x));
    return T::from_bits(bits);
  }
#endif
  return T{x};
}

// float and double.

template <std::floating_point T>
TWINVEC_HOST_DEVICE T plus(T x, T y) {
  return x + y;
}
template <std::floating_point T>
TWINVEC_HOST_DEVICE T minus(T x, T y) {
  return x - y;
}
template <std::floating_point T>
TWINVEC_HOST_DEVICE T times(T a, T x) {
  return a * x;
}
template <std::floating_point T>
TWINVEC_HOST_DEVICE T times_plus(T a, T x, T y) {
  return std::fma(a, x, y);
}

// Integers wrap.

template <std::signed_integral T>
TWINVEC_HOST_DEVICE std::make_unsigned_t<T> bits_of(T x) {
  return static_cast<std::make_unsigned_t<T>>(x);
}

template <std::integral T>
TWINVEC_HOST_DEVICE T plus(T x, T y) {
  return static_cast<T>(std::make_unsigned_t<T>(x) + std::make_unsigned_t<T>(y));
}
template <std::integral T>
TWINVEC_HOST_DEVICE T minus(T x, T y) {
  return static_cast<T>(std::make_unsigned_t<T>(x) - std::make_unsigned_t<T>(y));
}
template <std::integral T>
TWINVEC_HOST_DEVICE T times(T a, T x) {
  return static_cast<T>(std::make_unsigned_t<T>(a) * std::make_unsigned_t<T>(x));
}
template <std::integral T>
TWINVEC_HOST_DEVICE T times_plus(T a, T x, T y) {
  return plus(times(a, x), y);
}

// Changes of sign that are data, so that one kernel serves with and without them.

inline constexpr std::uint32_t sign_bit = 1U << 31;

/// Keeps the bits of x's high word that are in `keep`, and flips those in `flip`.
template <std::floating_point T>
TWINVEC_HOST_DEVICE T with_sign(T x, std::uint32_t keep, std::uint32_t flip) {
  using word = decltype(bits_of(x));
  constexpr int shift = 8 * sizeof(T) - 32;
  return from_bits((bits_of(x) & ~(word{~keep} << shift)) ^ word{flip} << shift);
}

template <class T>
TWINVEC_HOST_DEVICE T flipped(T x, std::uint32_t flip) {
  return with_sign(x, ~0U, flip);
}

template <std::floating_point T>
TWINVEC_HOST_DEVICE T absolute(T x) {
  return std::fabs(x);
}

// Complex numbers.

template <class R>
TWINVEC_HOST_DEVICE complex<R> plus(complex<R> x, complex<R> y) {
  return {x.re + y.re, x.im + y.im};
}
template <class R>
TWINVEC_HOST_DEVICE complex<R> minus(complex<R> x, complex<R> y) {
  return {x.re - y.re, x.im - y.im};
}
template <class R>
TWINVEC_HOST_DEVICE complex<R> times(R a, complex<R> x) {
  return {a * x.re, a * x.im};
}
template <class R>
TWINVEC_HOST_DEVICE complex<R> times(complex<R> a, complex<R> x) {
  return {std::fma(a.re, x.re, -(a.im * x.im)), std::fma(a.re, x.im, a.im * x.re)};
}
template <class R>
TWINVEC_HOST_DEVICE complex<R> times_plus(R a, complex<R> x, complex<R> y) {
  return {std::fma(a, x.re, y.re), std::fma(a, x.im, y.im)};
}
template <class R>
TWINVEC_HOST_DEVICE complex<R> times_plus(complex<R> a, complex<R> x, complex<R> y) {
  return {std::fma(a.re, x.re, std::fma(-a.im, x.im, y.re)),
          std::fma(a.re, x.im, std::fma(a.im, x.re, y.im))};
}

// Any type.

/// a x + b y.
template <class S, class T>
TWINVEC_HOST_DEVICE T combination(S a, T x, S b, T y) {
  return times_plus(a, x, times(b, y));
}

template <class T>
TWINVEC_HOST_DEVICE bool is_zero(T a) {
  return a == 0;
}
template <class R>
TWINVEC_HOST_DEVICE bool is_zero(complex<R> a) {
  return a.re == 0 && a.im == 0;
}

template <class T>
TWINVEC_HOST_DEVICE bool is_nan(T x) {
  return std::isnan(widen(x));
}
template <class R>
TWINVEC_HOST_DEVICE auto is_nan(complex<R> x) {
  return is_nan(x.re) || is_nan(x.im);
}

// 16-bit floats go through doubles, where their products with floats are exact.

template <class T>
TWINVEC_HOST_DEVICE double exact_product(float a, T x) {
  return to_double(a) * to_double(widen(x));
}

/// Of the two doubles around an inexact a + b, the odd one: it is no midpoint of a narrower
/// format, so rounding it again gives what one rounding would.
template <class T>
TWINVEC_HOST_DEVICE T narrow_sum(double a, double b) {
  const double down = add_down(a, b);
  return narrow<T>(bits_of(down) % 2 != 0 ? down : add_up(a, b));
}

/// A double has more than twice their digits, so rounding a sum twice is harmless.
template <int E>
TWINVEC_HOST_DEVICE short_float<E> plus(short_float<E> x, short_float<E> y) {
  return narrow<short_float<E>>(to_double(widen(x)) + to_double(widen(y)));
}
template <int E>
TWINVEC_HOST_DEVICE short_float<E> minus(short_float<E> x, short_float<E> y) {
  return narrow<short_float<E>>(to_double(widen(x)) - to_double(widen(y)));
}
template <int E>
TWINVEC_HOST_DEVICE short_float<E> times(float a, short_float<E> x) {
  return narrow<short_float<E>>(exact_product(a, x));
}
template <int E>
TWINVEC_HOST_DEVICE short_float<E> times_plus(float a, short_float<E> x, short_float<E> y) {
  return narrow_sum<short_float<E>>(exact_product(a, x), to_double(widen(y)));
}
template <int E>
TWINVEC_HOST_DEVICE short_float<E> combination(float a, short_float<E> x, float b,
                                               short_float<E> y) {
  return narrow_sum<short_float<E>>(exact_product(a, x), exact_product(b, y));
}

// The inputs and outputs of an element-wise operation.

template <class T>
struct one_to_one {
  using inputs = types<T>;
  using outputs = types<T>;
};

template <class T>
struct two_to_one {
  using inputs = types<T, T>;
  using outputs = types<T>;
};

template <class T>
struct two_to_two {
  using inputs = types<T, T>;
  using outputs = types<T, T>;
};

/// A coefficient that is either known now or read from memory when the work runs.
template <class S>
struct scalar {
  S value;
  const S* pointer;

  [[nodiscard]] TWINVEC_HOST_DEVICE S get() const { return pointer != nullptr ? *pointer : value; }
};

}  // namespace twinvec::detail
