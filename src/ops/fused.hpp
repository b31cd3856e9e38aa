#pragma once
// Terms that do two jobs in one pass. They serve the first pass only: the second pass of each
// result is that of a plain dot or norm.

#include "ops/terms.hpp"

namespace twinvec::detail {

template <class T, class Indices>
struct dots_terms_for;

template <class T, std::size_t... K>
struct dots_terms_for<T, std::index_sequence<K...>> : terms_of<T, true, sizeof...(K)> {
  template <std::size_t>
  using each = T;
  using inputs = types<T, each<K>...>;

  template <class Sums>
  TWINVEC_HOST_DEVICE void operator()(Sums& sums, auto x, auto... y) const {
    (sums[K].add_product(x, y), ...);
  }

  TWINVEC_HOST_DEVICE static terms_on<dot_terms<T>> plain(const auto& data, int result) {
    return {{}, {{data.at[0], data.at[1 + result]}, data.size}};
  }
};

template <class T>
using four_dots_terms = dots_terms_for<T, std::make_index_sequence<4>>;
template <class T>
using eight_dots_terms = dots_terms_for<T, std::make_index_sequence<8>>;

/// Returns the new y, and adds its product with z.
template <class T>
struct axpy_dot_terms : terms_of<T, true> {
  using inputs = types<T, T, T>;
  using outputs = types<T>;
  scalar<T> a;

  template <class Sums, class X>
  TWINVEC_HOST_DEVICE X operator()(Sums& sums, X x, X y, X z) const {
    y = times_plus(a.get(), x, y);
    sums[0].add_product(y, z);
    return y;
  }

  TWINVEC_HOST_DEVICE static terms_on<dot_terms<T>> plain(const auto& data, int) {
    return {{}, {{data.at[1], data.at[2]}, data.size}};
  }
};

/// Returns the new y, and adds its square.
template <class T>
struct axpy_square_terms : terms_of<T, true> {
  using first_pass = shallow_pass<T>;
  using inputs = types<T, T>;
  using outputs = types<T>;
  scalar<T> a;

  template <class Sums, class X>
  TWINVEC_HOST_DEVICE X operator()(Sums& sums, X x, X y) const {
    y = times_plus(a.get(), x, y);
    sums[0].add_product(y, y);
    return y;
  }

  TWINVEC_HOST_DEVICE static terms_on<square_terms<T>> plain(const auto& data, int) {
    return {{}, {{data.at[1]}, data.size}};
  }
};

}  // namespace twinvec::detail
