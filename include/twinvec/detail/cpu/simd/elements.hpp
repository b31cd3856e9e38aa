#pragma once
// Elements of each type in SIMD lanes: how they are loaded, and what the function objects in
// src/ops may do with them. This must be included before those, as the compiler's vector types have
// no namespace for a later overload to be found in.

#include "../../api/element.hpp"
#include "../../exact/rounded.hpp"
#include "../launch.hpp"
#include "registers.hpp"

namespace twinvec::detail {

template <cpu::TWINVEC_SIMD::is_vec V>
auto bits_of(V x) {
  using namespace cpu::TWINVEC_SIMD;
  using word = std::conditional_t<sizeof(x[0]) == 4, std::uint32_t, std::uint64_t>;
  return as<vec<word, lanes_in<V>>>(x);
}

template <cpu::TWINVEC_SIMD::is_vec V>
V with_sign(V x, std::uint32_t keep, std::uint32_t flip) {
  using word = cpu::TWINVEC_SIMD::lane_of<decltype(bits_of(x))>;
  constexpr int shift = 8 * sizeof(word) - 32;
  return cpu::TWINVEC_SIMD::as<V>((bits_of(x) & ~(word{~keep} << shift)) ^ word{flip} << shift);
}

template <cpu::TWINVEC_SIMD::is_vec V>
V absolute(V x) {
  return with_sign(x, ~0U >> 1, 0);
}

template <cpu::TWINVEC_SIMD::is_vec V>
auto is_nan(V x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <cpu::TWINVEC_SIMD::is_vec V>
auto is_finite(V x) {
  return absolute(x) < __builtin_inff();
}

template <cpu::TWINVEC_SIMD::is_vec V>
V times_plus(cpu::TWINVEC_SIMD::lane_of<V> a, V x, V y) {
  return cpu::TWINVEC_SIMD::fused(cpu::TWINVEC_SIMD::splat<V>(a), x, y);
}

}  // namespace twinvec::detail

namespace twinvec::detail::cpu::TWINVEC_SIMD {

inline constexpr std::int64_t line_bytes = 64;
inline constexpr std::int64_t page_bytes = 4096;

/// For what no hardware could foresee.
inline void prefetch(const void* element, std::int64_t bytes_on) {
  // The address may lie outside the operand, where no pointer may.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(element) + bytes_on),
                     0, 2);
}

/// For a loop that reads in order, and has come to these bytes.
inline void read_ahead(const void* first, std::int64_t bytes = line_bytes) {
  if (bytes_ahead == 0) return;
  TWINVEC_UNROLLED
  for (std::int64_t k = 0; k < bytes; k += line_bytes) prefetch(first, bytes_ahead + k);
}

/// Calls f(i, count) for vectors of `count` elements from i on. All but the last are full, which
/// the compiler knows.
template <int Lanes = width, class Index>
void for_each_vector(Index begin, Index end, auto f) {
  for (; begin + Lanes <= end; begin += Lanes) f(begin, Lanes);
  if (begin < end) f(begin, static_cast<int>(end - begin));
}

/// The first `count` lanes, `stride` elements apart.
template <class V>
V load_lanes(const lane_of<V>* from, std::int64_t stride, int count) {
  if (stride != 1) [[unlikely]] {
    return load_apart<V>(from, stride, count);
  }
  return __builtin_constant_p(count) && count == lanes_in<V> ? load<V>(from)
                                                             : load_first<V>(from, count);
}

template <class V>
void store_lanes(lane_of<V>* to, std::int64_t stride, int count, V x) {
  stride == 1 ? store_first(to, count, x) : store_apart(to, stride, count, x);
}

/// Loads `count` elements. 16-bit numbers become floats, and
/// complex ones a vector of each part.
template <int Lanes, class T>
auto load_elements(const T* from, std::int64_t stride, int count) {
  if constexpr (part_count<T> == 2) {
    using part = vec<part_t<T>, Lanes>;
    if (stride != 1) {
      return complex<part>{load_apart<part>(&from->re, 2 * stride, count),
                           load_apart<part>(&from->im, 2 * stride, count)};
    }
    const auto a = load_lanes<part>(&from->re, 1, lesser(2 * count, Lanes));
    const auto b =
        2 * count > Lanes ? load_lanes<part>(&from[Lanes / 2].re, 1, 2 * count - Lanes) : part{};
    return complex<part>{pick<[](int l) { return 2 * l; }>(a, b),
                         pick<[](int l) { return 2 * l + 1; }>(a, b)};
  } else if constexpr (is_in<T>(shorts)) {
    const auto bits = load_lanes<vec<std::uint16_t, Lanes>>(
        reinterpret_cast<const std::uint16_t*>(from), stride, count);
    if constexpr (std::is_same_v<T, half>) {
      return widen_halves<Lanes>(bits);
    } else {
      return as<vec<float, Lanes>>(convert<std::uint32_t>(bits) << 16);
    }
  } else {
    return load_lanes<vec<T, Lanes>>(from, stride, count);
  }
}

/// Lane l is x[stride * indices[l]]. On some processors, single loads are twice as fast as the
/// instruction for this.
template <class T, class Index>
vec<T, width> gather(const T* x, std::int64_t stride, const Index* indices) {
  if (stride == 1) [[likely]] {
    return generate<vec<T, width>>([&](int l) { return x[indices[l]]; });
  }
  return generate<vec<T, width>>([&](int l) { return x[indices[l] * stride]; });
}

/// One element in every lane.
template <int Lanes, class T>
auto repeat_element(const T* from) {
  if constexpr (part_count<T> == 2) {
    return complex<vec<part_t<T>, Lanes>>{repeat_element<Lanes>(&from->re),
                                          repeat_element<Lanes>(&from->im)};
  } else if constexpr (std::is_same_v<T, half>) {
    return widen_halves<Lanes>(splat<vec<std::uint16_t, Lanes>>(from->bits()));
  } else {
    return splat<vec<scalar_t<T>, Lanes>>(*from);
  }
}

/// Real numbers whose type is known only at run time, as doubles. `R` is the type of their sum.
template <class R>
doubles load_reals(const void* x, element type, std::int64_t i, std::int64_t stride, int count) {
  const auto load_as = [&]<class T>(T) {
    return convert<double>(load_elements<width>(static_cast<const T*>(x) + i, stride, count));
  };
  if constexpr (std::is_same_v<R, float>) {
    if (type != f32) return type == f16 ? load_as(half{}) : load_as(bfloat16{});
  }
  return load_as(R{});
}

/// A rounded sum, and exactly what the rounding lost.
struct split_sums {
  doubles sum;
  doubles error;
};

inline split_sums two_sum(doubles a, doubles b) {
  const doubles sum = a + b;
  const doubles from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// a + b; if that is not a double, the odd one of the two around it. That rounds to a narrower
/// format as the exact sum does.
inline doubles add_to_odd(doubles a, doubles b) {
#ifdef TWINVEC_AVX512
  const doubles down = add_rounding<downward>(a, b);
  return (bits_of(down) & 1) != 0 ? down : add_rounding<upward>(a, b);
#else
  const auto [sum, error] = two_sum(a, b);
  const unsigned_words toward_zero = bits_of(sum) - ((bits_of(sum) ^ bits_of(error)) >> 63);
  return absolute(error) > 0 ? as<doubles>(toward_zero | 1) : sum;
#endif
}

/// The R nearest to a + b.
template <class R>
vec<R, width> nearest_sum(doubles a, doubles b) {
  return convert<R>(std::is_same_v<R, float> ? add_to_odd(a, b) : a + b);
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
