#pragma once
// The element types, as codes that cross into the compiled library.

#include <complex>
#include <cstdint>
#include <type_traits>

#include "../half.hpp"

namespace twinvec::detail {

/// One bit each, so that a set of types is a mask.
enum element : unsigned {
  f32 = 1U << 0,
  f64 = 1U << 1,
  c32 = 1U << 2,
  c64 = 1U << 3,
  f16 = 1U << 4,
  bf16 = 1U << 5,
  i32 = 1U << 6,
  i64 = 1U << 7,
  other = 1U << 8,
};

inline constexpr unsigned float_or_double = f32 | f64;
inline constexpr unsigned complexes = c32 | c64;
inline constexpr unsigned shorts = f16 | bf16;
inline constexpr unsigned integers = i32 | i64;
inline constexpr unsigned blas_types = float_or_double | complexes;
inline constexpr unsigned reals = float_or_double | shorts;
inline constexpr unsigned floating = reals | complexes;
inline constexpr unsigned ordered = reals | integers;
inline constexpr unsigned numbers = floating | integers;

template <class T>
inline constexpr element code_of = other;
template <>
inline constexpr element code_of<float> = f32;
template <>
inline constexpr element code_of<double> = f64;
template <>
inline constexpr element code_of<std::complex<float>> = c32;
template <>
inline constexpr element code_of<std::complex<double>> = c64;
template <>
inline constexpr element code_of<half> = f16;
template <>
inline constexpr element code_of<bfloat16> = bf16;
template <>
inline constexpr element code_of<int> = i32;
template <>
inline constexpr element code_of<long> = sizeof(long) == 8 ? i64 : i32;
template <>
inline constexpr element code_of<long long> = i64;

template <class T>
constexpr bool is_in(unsigned set) {
  return (code_of<T> & set) != 0;
}

/// The type of a coefficient such as axpy's `a`, and of a least or greatest element.
template <class T>
using scalar_t = std::conditional_t<is_in<T>(shorts), float, T>;

/// The type of a sum or a dot product.
template <class T>
using sum_t = std::conditional_t<is_in<T>(integers), std::int64_t, scalar_t<T>>;

/// The type of a norm.
template <class T>
using real_t =
    std::conditional_t<is_in<T>(c32), float, std::conditional_t<is_in<T>(c64), double, sum_t<T>>>;

/// Whether a sum of T can be rounded to R: its own sum type, or the wider one.
template <class T, class R>
inline constexpr bool sums_to =
    code_of<R> == code_of<sum_t<T>> || (is_in<T>(reals) && is_in<R>(f64)) ||
    (is_in<T>(c32) && is_in<R>(c64));

}  // namespace twinvec::detail
