#pragma once
// Floating-point steps with a stated rounding. On the device they are intrinsics, which no
// compiler flag contracts or flushes. On the host they assume the default mode, which the library
// sets for the length of a call.

#include <cmath>
#include <cstdint>

#include "../api/config.hpp"

namespace twinvec::detail {

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

TWINVEC_HOST_DEVICE std::uint32_t bits_of(float x) { return __builtin_bit_cast(std::uint32_t, x); }
TWINVEC_HOST_DEVICE std::uint64_t bits_of(double x) { return __builtin_bit_cast(std::uint64_t, x); }
TWINVEC_HOST_DEVICE float from_bits(std::uint32_t bits) { return __builtin_bit_cast(float, bits); }
TWINVEC_HOST_DEVICE double from_bits(std::uint64_t bits) {
  return __builtin_bit_cast(double, bits);
}

TWINVEC_HOST_DEVICE double not_a_number() { return from_bits(std::uint64_t{0x7ff8} << 48); }
TWINVEC_HOST_DEVICE std::uint32_t high_word(double x) {
  return static_cast<std::uint32_t>(bits_of(x) >> 32);
}
TWINVEC_HOST_DEVICE bool is_finite(double x) { return (~high_word(x) & 0x7ff00000U) != 0; }
TWINVEC_HOST_DEVICE bool is_finite(float x) { return (~bits_of(x) & 0x7f800000U) != 0; }

template <class T>
TWINVEC_HOST_DEVICE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
TWINVEC_HOST_DEVICE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

#ifdef __CUDA_ARCH__

__device__ __forceinline__ double to_double(float x) {
  double wide;
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(x));
  return wide;
}

__device__ __forceinline__ float to_float(double x) {
  float narrow;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(narrow) : "d"(x));
  return narrow;
}

__device__ __forceinline__ double add_nearest(double a, double b) { return __dadd_rn(a, b); }
__device__ __forceinline__ double finite_product(double a, double b) { return __dmul_rz(a, b); }
__device__ __forceinline__ std::int64_t to_integer(double x) { return __double2ll_rn(x); }

#else

TWINVEC_HOST_DEVICE double to_double(float x) { return x; }
TWINVEC_HOST_DEVICE float to_float(double x) { return static_cast<float>(x); }
TWINVEC_HOST_DEVICE double add_nearest(double a, double b) { return a + b; }

/// One of the two doubles around a b, which is finite if they both are.
TWINVEC_HOST_DEVICE double finite_product(double a, double b) {
  const double product = a * b;
  if (is_finite(product) || !is_finite(a) || !is_finite(b)) return product;
  return from_bits(bits_of(product) - 1);
}

/// For a whole number that fits; what is not finite gives some integer.
TWINVEC_HOST_DEVICE std::int64_t to_integer(double x) {
  return is_finite(x) ? static_cast<std::int64_t>(x) : 0;
}

#endif

TWINVEC_HOST_DEVICE double to_double(double x) { return x; }

/// A rounded sum, and exactly what the rounding lost.
struct split_sum {
  double sum;
  double error;
};

/// Knuth's TwoSum. If anything overflows, the error is not finite.
TWINVEC_HOST_DEVICE split_sum two_sum(double a, double b) {
  const double sum = add_nearest(a, b);
  const double from_b = add_nearest(sum, -a);
  const double from_a = add_nearest(sum, -from_b);
  return {sum, add_nearest(add_nearest(a, -from_a), add_nearest(b, -from_b))};
}

// Each x_up is at least the exact value, and each x_down at most. A GPU has them as instructions.
#ifdef __CUDA_ARCH__

__device__ __forceinline__ double add_up(double a, double b) { return __dadd_ru(a, b); }
__device__ __forceinline__ double add_down(double a, double b) { return __dadd_rd(a, b); }
__device__ __forceinline__ double fma_up(double a, double b, double c) { return __fma_ru(a, b, c); }
__device__ __forceinline__ double fma_down(double a, double b, double c) {
  return __fma_rd(a, b, c);
}
__device__ __forceinline__ double divide_up(double a, double b) { return __ddiv_ru(a, b); }
__device__ __forceinline__ double divide_down(double a, double b) { return __ddiv_rd(a, b); }

#else

/// Below this, the error of a product or a quotient may itself be too small for a double.
inline constexpr double error_underflows = 0x1p-960;

TWINVEC_HOST_DEVICE double next_up(double x) {
  if (x == 0) return 0x1p-1074;
  if (!is_finite(x)) return x;
  return from_bits(x > 0 ? bits_of(x) + 1 : bits_of(x) - 1);
}

TWINVEC_HOST_DEVICE double add_up(double a, double b) {
  const split_sum s = two_sum(a, b);
  // Either way is as likely, so this has no branch. A sum that has lost anything is not zero.
  const std::uint64_t step = 1 - (bits_of(s.sum) >> 63 << 1);
  const int is_short = static_cast<int>(!(s.error <= 0)) & static_cast<int>(is_finite(s.sum));
  return from_bits(bits_of(s.sum) + (step & -static_cast<std::uint64_t>(is_short)));
}

TWINVEC_HOST_DEVICE double fma_up(double a, double b, double c) {
  const double product = a * b;
  if (a == 0 || b == 0 || !is_finite(product)) return product + c;
  double error = std::fma(a, b, -product);
  if (std::fabs(product) < error_underflows) error = next_up(error);
  return add_up(add_up(product, c), error);
}

/// For b > 0.
TWINVEC_HOST_DEVICE double divide_up(double a, double b) {
  const double quotient = a / b;
  if (a == 0) return quotient;
  const bool remainder_is_exact = lesser(std::fabs(a), std::fabs(quotient)) >= error_underflows;
  return remainder_is_exact && std::fma(-quotient, b, a) <= 0 ? quotient : next_up(quotient);
}

TWINVEC_HOST_DEVICE double add_down(double a, double b) { return -add_up(-a, -b); }
TWINVEC_HOST_DEVICE double fma_down(double a, double b, double c) { return -fma_up(-a, b, -c); }
TWINVEC_HOST_DEVICE double divide_down(double a, double b) { return -divide_up(-a, b); }

#endif

}  // namespace twinvec::detail
