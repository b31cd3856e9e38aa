#pragma once
// What one element adds to the sums of each reduction. See `terms_of`.

#include <twinvec/detail/loop/sums.hpp>

#include "ops/integer_sum.hpp"
#include "ops/numbers.hpp"

namespace twinvec::detail {

/// Calls f with the one part of each real number, or with each pair of parts of complex ones.
template <class F, class T, class... Same>
TWINVEC_HOST_DEVICE void for_each_part(F f, T x, Same... y) {
  if constexpr (requires { x.im; }) {
    f(0, x.re, y.re...);
    f(1, x.im, y.im...);
  } else {
    f(0, widen(x), widen(y)...);
  }
}

/// 16-bit numbers have so few bits that two bounds alone leave room for their cancelling, unless it
/// is complete and their exponents lie far apart, as those of a bfloat16 can.
template <class T>
using signed_pass = std::conditional_t<is_in<T>(shorts), interval, deep_pass<part_t<T>>>;

template <class T>
struct sum_terms : terms_of<part_t<T>, false, part_count<T>> {
  using inputs = types<T>;
  using first_pass = signed_pass<T>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, auto x) const {
    for_each_part([&](int k, auto part) { sums[k].add(part); }, x);
  }
};

/// A sum without the NaNs; or for rows, where it saves kernels, any sum of real magnitudes.
template <class T>
struct filtered_terms : sum_terms<T> {
  static constexpr bool may_skip = true;
  bool skips = false;
  std::uint32_t keep = ~0U;  ///< See `with_sign`.

  [[nodiscard]] TWINVEC_HOST_DEVICE auto leaves_out(auto x) const { return is_nan(x) && skips; }

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, auto x) const {
    const auto is_out = leaves_out(x);
    for_each_part(
        [&](int k, auto part) { sums[k].add(is_out ? part_t<T>{-0.0} : with_sign(part, keep, 0)); },
        x);
  }
};

/// What becomes of the first factor of each product.
enum class factor { as_given, conjugated, negated };

template <class T>
struct dot_terms : terms_of<part_t<T>, true, part_count<T>, part_count<T>> {
  using inputs = types<T, T>;
  using first_pass = signed_pass<T>;
  static constexpr bool is_dot = true;
  std::uint32_t flip;  ///< See `with_sign`.
  std::uint32_t flip_imaginary;

  TWINVEC_HOST_DEVICE dot_terms(factor first = factor::as_given)
      : flip{first == factor::negated ? sign_bit : 0},
        flip_imaginary{first != factor::as_given ? sign_bit : 0} {}

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, auto x, auto y) const {
    if constexpr (part_count<T> == 2) {
      const auto re = flipped(x.re, flip);
      const auto im = flipped(x.im, flip_imaginary);
      sums[0].add_product(re, y.re);
      sums[0].add_product(-im, y.im);
      sums[1].add_product(re, y.im);
      sums[1].add_product(im, y.re);
    } else if constexpr (std::is_integral_v<T>) {
      sums[0].add_product(x, y);
    } else if constexpr (std::is_same_v<T, half>) {
      // Exact, and one conversion to double for two.
      sums[0].add(flipped(widen(x), flip) * widen(y));
    } else {
      sums[0].add_product(flipped(widen(x), flip), widen(y));
    }
  }
};

/// An entry of a sparse matrix, times the element of x that its index names.
template <class T, class Index>
struct entry_terms : terms_of<T, true> {
  using index = Index;
  using inputs = types<T, Index>;
  const T* x;
  std::int64_t stride;
  std::uint64_t columns;
  std::uint32_t flip;  ///< See `with_sign`.
  /// The stride in bytes if it fits, else 0. With that, an address takes one instruction.
  std::uint32_t short_step;
  fault_log faults;

  [[nodiscard]] TWINVEC_HOST_DEVICE bool has(Index column) const {
    return static_cast<std::uint64_t>(std::int64_t{column}) < columns;
  }

  /// Its product with +0 changes no sum.
  [[nodiscard]] TWINVEC_HOST_DEVICE T no_factor() const { return flipped(T{-0.0}, flip); }

  template <class Sums>
  TWINVEC_HOST_DEVICE void multiply(Sums& sums, auto value, auto gathered) const {
    sums[0].add_product(flipped(value, flip), gathered);
  }

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, T value, Index column) const {
    multiply(sums, value, has(column) ? x[column * stride] : static_cast<T>(not_a_number()));
  }
};

template <class T>
struct magnitude_terms : terms_of<part_t<T>, false, 1, part_count<T>> {
  using inputs = types<T>;
  using first_pass = shallow_pass<part_t<T>>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, auto x) const {
    if constexpr (std::is_integral_v<T>) {
      sums[0].add_magnitude(x);
    } else {
      for_each_part([&](int, auto part) { sums[0].add(absolute(part)); }, x);
    }
  }
};

template <class T>
struct square_terms : terms_of<part_t<T>, true, 1, part_count<T>> {
  using inputs = types<T>;
  using first_pass = shallow_pass<part_t<T>>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, auto x) const {
    for_each_part([&](int, auto part) { sums[0].add_product(part, part); }, x);
  }
};

template <class T>
struct distance_terms : terms_of<part_t<T>, true, 1, 4 * part_count<T>> {
  using inputs = types<T, T>;
  using first_pass = shallow_pass<part_t<T>>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, auto x, auto y) const {
    for_each_part([&](int, auto a, auto b) { sums[0].add_squared_difference(a, b); }, x, y);
  }
};

/// For doubles an enclosure has no bits to spare for what a variance cancels, so the first pass
/// measures from an origin.
template <class T>
struct moment_origin {};
template <>
struct moment_origin<double> {
  double origin = 0;
};

/// The sum and the sum of squares. Held exactly, their difference loses nothing.
template <class T, bool Skips>
struct moments_of : terms_of<part_t<T>, true, 2>, moment_origin<T> {
  using inputs = types<T>;
  /// A variance cancels as many bits as the mean stands above the spread, twice.
  using first_pass = std::conditional_t<is_in<T>(shorts), interval, enclosure>;
  using least_pass = enclosure;
  static constexpr bool may_skip = Skips;

  [[nodiscard]] TWINVEC_HOST_DEVICE static auto leaves_out(auto x) {
    if constexpr (Skips) {
      return is_nan(x);
    } else {
      return false;
    }
  }

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, auto x) const {
    if constexpr (requires { sums[0].add_difference(x, this->origin); }) {
      add_about(sums, x, this->origin);
    } else {
      const auto value = leaves_out(x) ? decltype(widen(x)){} : widen(x);
      sums[0].add(value);
      sums[1].add_product(value, value);
    }
  }

  /// Apart from the above for SIMD lanes, each of which may have an origin of its own.
  template <class Sums, class X>
  TWINVEC_HOST_DEVICE static void add_about(Sums& sums, X x, X origin) {
    const X value = leaves_out(x) ? origin : x;
    sums[0].add_difference(value, origin);
    sums[1].add_squared_difference(value, origin);
  }

  /// A NaN that counts settles the first pass, so the second may always leave them out.
  TWINVEC_HOST_DEVICE static auto plain(const auto& data, int) {
    return terms_on<moments_of<T, true>>{{}, data};
  }
};

template <class T>
using moment_terms = moments_of<T, false>;
template <class T>
using skipping_moment_terms = moments_of<T, true>;

/// The terms of the second pass over rows, where few kernels matter more than the last cycle.
template <class Terms>
Terms for_open_rows(const Terms& terms) {
  return terms;
}
template <class T>
filtered_terms<T> for_open_rows(const sum_terms<T>&) {
  return {};
}
template <class T>
skipping_moment_terms<T> for_open_rows(const moments_of<T, false>&) {
  return {};
}

/// The first pass under `accuracy::exact`. The second is an `exact_job`.
template <class Terms>
using exact_fold = summing<Terms, std::conditional_t<std::is_integral_v<typename Terms::real>,
                                                     integer_sum, typename Terms::first_pass>>;

/// For floats on a card with slow doubles: a quarter of the arithmetic, and no room for cancelling.
template <class Terms>
using lean_fold = summing<Terms, interval>;

/// The only pass under `accuracy::fast`.
template <class Terms>
using fast_fold = summing<Terms, plain_sum<typename Terms::real>>;

}  // namespace twinvec::detail
