#pragma once
// SIMD vectors, as the compiler's own vector types. This is the only file that names instructions:
// those that the types have no operator for, each beside a portable form.
//
// The build compiles this folder once for each instruction set, with TWINVEC_SIMD as its name.

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstdint>
#include <type_traits>
#include <utility>

#include "../../loop/operands.hpp"

#define TWINVEC_UNROLLED _Pragma("GCC unroll 16")

namespace twinvec::detail::cpu::TWINVEC_SIMD {

#if defined(__AVX512F__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define TWINVEC_AVX512
inline constexpr int register_bytes = 64;
#elif defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)
#define TWINVEC_AVX2
inline constexpr int register_bytes = 32;
#else
inline constexpr int register_bytes = 16;
#endif

template <class T, int Lanes>
struct vector_type {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from a dependent alias.
  typedef T type __attribute__((vector_size(sizeof(T) * Lanes)));
};

template <class T, int Lanes = register_bytes / sizeof(T)>
using vec = typename vector_type<T, Lanes>::type;

template <class V>
concept is_vec = !std::is_class_v<V> && !std::is_pointer_v<V> && requires(V v) { v[0]; };

template <class V>
using lane_of = std::remove_cvref_t<decltype(std::declval<V>()[0])>;

template <class V>
inline constexpr int lanes_in = sizeof(V) / sizeof(lane_of<V>);

/// The width of a sum: floats are added as doubles, so they come half a register at a time.
inline constexpr int width = register_bytes / sizeof(double);
using doubles = vec<double, width>;
using floats = vec<float, width>;
using words = vec<std::int64_t, width>;
using unsigned_words = vec<std::uint64_t, width>;

/// The same bits as another type.
template <class To, class From>
To as(From x) {
  return __builtin_bit_cast(To, x);
}

/// Lane l is f(l).
template <class V, class F>
V generate(F f) {
  return [&]<int... L>(std::integer_sequence<int, L...>) {
    return V{static_cast<lane_of<V>>(f(L))...};
  }(std::make_integer_sequence<int, lanes_in<V>>{});
}

template <class V>
V splat(lane_of<V> x) {
  return generate<V>([x](int) { return x; });
}

template <class V>
V lane_numbers() {
  return generate<V>([](int l) { return l; });
}

/// Lane l is lane Source(l) of a followed by b.
template <auto Source, int Lanes = 0, class V>
auto pick(V a, V b) {
  return [&]<int... L>(std::integer_sequence<int, L...>) {
    return __builtin_shufflevector(a, b, Source(L)...);
  }(std::make_integer_sequence<int, Lanes != 0 ? Lanes : lanes_in<V>>{});
}

/// Combines all lanes, in pairs.
template <int Span = 1, class V>
lane_of<V> fold_lanes(V x, auto f) {
  if constexpr (Span < lanes_in<V>) {
    return fold_lanes<2 * Span>(V{f(x, pick<[](int l) { return l ^ Span; }>(x, x))}, f);
  } else {
    return x[0];
  }
}

/// One round of a transposition: the blocks of `Span` lanes trade places, the odd ones of a with
/// the even ones of b.
template <int Span, class V>
void trade(V& a, V& b) {
  constexpr int lanes = lanes_in<V>;
  const V even = pick<[](int l) { return (l & Span) == 0 ? l : lanes + l - Span; }>(a, b);
  b = pick<[](int l) { return (l & Span) == 0 ? l + Span : lanes + l; }>(a, b);
  a = even;
}

/// Converts each lane. g++ 12 widens to a whole register in two halves, unless it is told how.
template <class T, class V>
vec<T, lanes_in<V>> convert(V x) {
  using result = vec<T, lanes_in<V>>;
#if defined(TWINVEC_AVX512) || defined(TWINVEC_AVX2)
#ifdef TWINVEC_AVX512
#define TWINVEC_WIDEN(name, type) as<result>(_mm512_maskz_##name(-1, as<type>(x)))
  using half_register = __m256i;
  using half_of_floats = __m256;
#else
#define TWINVEC_WIDEN(name, type) as<result>(_mm256_##name(as<type>(x)))
  using half_register = __m128i;
  using half_of_floats = __m128;
#endif
  if constexpr (sizeof(result) == register_bytes && 2 * sizeof(V) == register_bytes) {
    if constexpr (std::is_same_v<lane_of<V>, float>) {
      return TWINVEC_WIDEN(cvtps_pd, half_of_floats);
    } else if constexpr (std::is_same_v<T, double>) {
      return TWINVEC_WIDEN(cvtepi32_pd, half_register);
    } else if constexpr (std::is_same_v<lane_of<V>, std::int32_t>) {
      return TWINVEC_WIDEN(cvtepi32_epi64, half_register);
    } else if constexpr (std::is_same_v<lane_of<V>, std::uint16_t>) {
      return TWINVEC_WIDEN(cvtepu16_epi32, half_register);
    }
  } else if constexpr (std::is_same_v<lane_of<V>, std::uint16_t> && sizeof(T) == 4) {
    const auto twice = convert<T>(pick<[](int l) { return l; }, 2 * lanes_in<V>>(x, V{}));
    return pick<[](int l) { return l; }, lanes_in<V>>(twice, twice);
  }
#undef TWINVEC_WIDEN
#endif
  return __builtin_convertvector(x, result);
}

/// x y + z, rounded once.
template <class V>
V fused(V x, V y, V z) {
  constexpr bool are_doubles = std::is_same_v<lane_of<V>, double>;
#ifdef TWINVEC_AVX512
  if constexpr (sizeof(V) == 64 && are_doubles) return _mm512_fmadd_pd(x, y, z);
  if constexpr (sizeof(V) == 64 && !are_doubles) return _mm512_fmadd_ps(x, y, z);
#endif
#if defined(TWINVEC_AVX512) || defined(TWINVEC_AVX2)
  if constexpr (sizeof(V) == 32 && are_doubles) return _mm256_fmadd_pd(x, y, z);
  if constexpr (sizeof(V) == 32 && !are_doubles) return _mm256_fmadd_ps(x, y, z);
  if constexpr (sizeof(V) == 16 && !are_doubles) return _mm_fmadd_ps(x, y, z);
#endif
  return generate<V>([&](int l) {
    if constexpr (are_doubles) {
      return __builtin_fma(x[l], y[l], z[l]);
    } else {
      return __builtin_fmaf(x[l], y[l], z[l]);
    }
  });
}

/// x y + z, where it does not matter whether the product is rounded. SSE2 has no fused form.
template <class V>
V multiply_add(V x, V y, V z) {
#if defined(__x86_64__) && !defined(__FMA__)
  return x * y + z;
#else
  return fused(x, y, z);
#endif
}

inline doubles square_root(doubles x) {
  return generate<doubles>([&](int l) { return __builtin_sqrt(x[l]); });
}

/// Bit l is the sign of lane l, which is set where a comparison holds.
inline unsigned lane_bits(words mask) {
#ifdef TWINVEC_AVX512
  return _mm512_movepi64_mask(as<__m512i>(mask));
#elif defined(TWINVEC_AVX2)
  return static_cast<unsigned>(_mm256_movemask_pd(as<__m256d>(mask)));
#else
  return static_cast<unsigned>((mask[0] >> 63 & 1) | (mask[1] >> 63 & 2));
#endif
}

#ifdef TWINVEC_AVX512
// Only these instructions carry a rounding direction of their own.

inline constexpr int upward = _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC;
inline constexpr int downward = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;

template <int Direction>
doubles add_rounding(doubles x, doubles y) {
  return _mm512_maskz_add_round_pd(-1, x, y, Direction);
}

template <int Direction>
doubles fused_rounding(doubles x, doubles y, doubles z) {
  return _mm512_fmadd_round_pd(x, y, z, Direction);
}

template <int Direction>
doubles product_minus(doubles x, doubles y, doubles z) {
  return _mm512_fmsub_round_pd(x, y, z, Direction);
}

/// Keeps g++ 12 from loading `x` again for each instruction that overwrites it.
inline void hold_in_register(doubles& x) { __asm__("" : "+v"(x)); }
#endif

template <class V>
V load(const void* from) {
  V x;
  __builtin_memcpy(&x, from, sizeof x);
  return x;
}

template <class V>
void store(void* to, V x) {
  __builtin_memcpy(to, &x, sizeof x);
}

/// Keeps the compiler from taking an array's elements out of registers, which costs more than
/// loads.
template <class T>
const T* in_memory(const T* first) {
  __asm__("" : "+r"(first) : : "memory");
  return first;
}

// Lanes that come from anywhere but one whole run of memory. Only the first `count` are touched,
// and a load leaves the others zero.

template <class V>
[[gnu::noinline]] static V load_apart(const lane_of<V>* from, std::int64_t stride, int count) {
  if (count == lanes_in<V>) return generate<V>([&](int l) { return from[l * stride]; });
  return generate<V>([&](int l) { return l < count ? from[l * stride] : lane_of<V>{}; });
}

template <class V>
[[gnu::noinline]] static void store_apart(lane_of<V>* to, std::int64_t stride, int count, V x) {
  for (int l = 0; l < count; ++l) to[l * stride] = x[l];
}

template <class V>
V load_first(const lane_of<V>* from, int count) {
  [[maybe_unused]] const unsigned bytes = count * sizeof(lane_of<V>);
#ifdef TWINVEC_AVX512
  const auto mask = _bzhi_u64(~0ULL, bytes);
  if constexpr (sizeof(V) == 64) return as<V>(_mm512_maskz_loadu_epi8(mask, from));
  if constexpr (sizeof(V) == 32) return as<V>(_mm256_maskz_loadu_epi8(mask, from));
  if constexpr (sizeof(V) == 16) return as<V>(_mm_maskz_loadu_epi8(mask, from));
#elif defined(TWINVEC_AVX2)
  if constexpr (sizeof(lane_of<V>) >= 4) {
    const auto mask = lane_numbers<vec<int, sizeof(V) / 4>>() < static_cast<int>(bytes / 4);
    const auto* first = reinterpret_cast<const int*>(from);
    if constexpr (sizeof(V) == 32) return as<V>(_mm256_maskload_epi32(first, as<__m256i>(mask)));
    if constexpr (sizeof(V) == 16) return as<V>(_mm_maskload_epi32(first, as<__m128i>(mask)));
  }
#endif
  return count == lanes_in<V> ? load<V>(from) : load_apart<V>(from, 1, count);
}

template <class V>
void store_first(lane_of<V>* to, int count, V x) {
  if (count == lanes_in<V>) return store(to, x);
#ifdef TWINVEC_AVX512
  const auto mask = _bzhi_u64(~0ULL, count * sizeof(lane_of<V>));
  if constexpr (sizeof(V) == 64) return _mm512_mask_storeu_epi8(to, mask, as<__m512i>(x));
  if constexpr (sizeof(V) == 32) return _mm256_mask_storeu_epi8(to, mask, as<__m256i>(x));
#endif
  store_apart(to, 1, count, x);
}

// IEEE binary16, from and to floats.

template <int Lanes>
vec<float, Lanes> widen_halves(vec<std::uint16_t, Lanes> x) {
#ifdef TWINVEC_AVX512
  if constexpr (Lanes == 16) return _mm512_maskz_cvtph_ps(-1, as<__m256i>(x));
#endif
#if defined(TWINVEC_AVX512) || defined(TWINVEC_AVX2)
  if constexpr (Lanes == 8) return _mm256_cvtph_ps(as<__m128i>(x));
  if constexpr (Lanes == 4) return _mm_cvtph_ps(_mm_cvtsi64_si128(as<long long>(x)));
#endif
  using bits = vec<std::uint32_t, Lanes>;
  const bits given = convert<std::uint32_t>(x);
  const bits moved = (given & 0x7fffU) << 13;
  const bits scaled = as<bits>(as<vec<float, Lanes>>(moved) * 0x1p112F);
  const bits magnitude = moved >= 0x7c00U << 13 ? moved | 0x7f800000U : scaled;
  return as<vec<float, Lanes>>(magnitude | (given & 0x8000U) << 16);
}

inline vec<std::uint16_t, 2 * width> narrow_to_halves(vec<float> x) {
  using result = vec<std::uint16_t, 2 * width>;
#ifdef TWINVEC_AVX512
  return as<result>(_mm512_maskz_cvtps_ph(-1, x, _MM_FROUND_TO_NEAREST_INT));
#elif defined(TWINVEC_AVX2)
  return as<result>(_mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#else
  using bits = vec<std::uint32_t>;
  const bits size = as<bits>(x) & 0x7fffffffU;
  // The last bit of 0.5 weighs as much as the least half.
  const bits subnormal = as<bits>(as<vec<float>>(size) + 0.5F) - as<std::uint32_t>(0.5F);
  const bits normal = (size - ((127U - 15) << 23) + 0xfffU + (size >> 13 & 1U)) >> 13;
  bits magnitude = size < as<std::uint32_t>(0x1p-14F) ? subnormal : normal;
  magnitude = size >= as<std::uint32_t>(0x1p16F) ? 0x7c00U : magnitude;
  magnitude = size > 0x7f800000U ? 0x7e00U : magnitude;
  return __builtin_convertvector(magnitude | (as<bits>(x) >> 16 & 0x8000U), result);
#endif
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
