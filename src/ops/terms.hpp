#pragma once
// What one element adds to the sums of each reduction. See `terms_of`.

#include <twinvec/detail/ops/sums.hpp>

#include "ops/integer_sum.hpp"
#include "ops/numbers.hpp"

namespace twinvec::detail {

/// Calls f with the one part of each real number, or with each pair of parts of complex ones.
template <class F, class T, class... Same>
TWINVEC_HOST_DEVICE void for_each_part(F f, T x, Same... y) {
  if constexpr (parts_of<T> == 2) {
    f(0, x.re, y.re...);
    f(1, x.im, y.im...);
  } else {
    f(0, widen(x), widen(y)...);
  }
}

template <class T>
struct sum_terms : terms_of<real_of<T>, false, parts_of<T>> {
  using inputs = types<T>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, T x) const {
    for_each_part([&](int k, auto part) { sums[k].add(part); }, x);
  }
};

template <class T>
struct dot_terms : terms_of<real_of<T>, true, parts_of<T>, parts_of<T>> {
  using inputs = types<T, T>;
  bool conjugate = false;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, T x, T y) const {
    if constexpr (parts_of<T> == 2) {
      const real_of<T> im = conjugate ? -x.im : x.im;
      sums[0].add_product(x.re, y.re);
      sums[0].add_product(-im, y.im);
      sums[1].add_product(x.re, y.im);
      sums[1].add_product(im, y.re);
    } else {
      sums[0].add_product(widen(x), widen(y));
    }
  }
};

template <class T>
struct magnitude_terms : terms_of<real_of<T>, false, 1, parts_of<T>> {
  using inputs = types<T>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, T x) const {
    if constexpr (std::is_integral_v<T>) {
      sums[0].add(x < 0 ? -int128{x} : int128{x});
    } else {
      for_each_part([&](int, auto part) { sums[0].add(std::fabs(part)); }, x);
    }
  }
};

template <class T>
struct square_terms : terms_of<real_of<T>, true, 1, parts_of<T>> {
  using inputs = types<T>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, T x) const {
    for_each_part([&](int, auto part) { sums[0].add_product(part, part); }, x);
  }
};

template <class T>
struct distance_terms : terms_of<real_of<T>, true, 1, 4 * parts_of<T>> {
  using inputs = types<T, T>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, T x, T y) const {
    for_each_part([&](int, auto a, auto b) { sums[0].add_squared_difference(a, b); }, x, y);
  }
};

/// The sum and the sum of squares. Held exactly, their difference loses nothing.
template <class T>
struct moment_terms : terms_of<real_of<T>, true, 2> {
  using inputs = types<T>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, T x) const {
    sums[0].add(widen(x));
    sums[1].add_product(widen(x), widen(x));
  }
};

/// The accumulator that gives the correctly rounded result of the terms' own type.
template <class Terms>
using exact_accumulator_for = std::conditional_t<std::is_integral_v<typename Terms::real>,
                                                 integer_sum, first_pass_for<typename Terms::real>>;

/// The first pass under `accuracy::exact`. The second is an `exact_job`.
template <class Terms>
using exact_fold = summing<Terms, exact_accumulator_for<Terms>>;

/// For results that need more than floats' own first pass can settle: a sum of floats rounded to
/// a double, or a variance, which cancels as many bits as the mean stands above the spread, twice.
template <class Terms>
using wide_fold = summing<Terms, enclosure>;

/// The only pass under `accuracy::fast`.
template <class Terms>
using fast_fold = summing<Terms, plain_sum<typename Terms::real>>;

}  // namespace twinvec::detail
