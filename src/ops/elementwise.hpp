#pragma once
// An element-wise operation: `inputs`, `outputs`, and what becomes of one element.

#include <twinvec/detail/ops/operands.hpp>

#include "ops/numbers.hpp"

namespace twinvec::detail {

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

template <class T>
struct add_op : two_to_one<T> {
  TWINVEC_HOST_DEVICE T operator()(T x, T y) const { return plus(x, y); }
};

template <class T>
struct subtract_op : two_to_one<T> {
  TWINVEC_HOST_DEVICE T operator()(T x, T y) const { return minus(x, y); }
};

template <class T>
struct multiply_op : two_to_one<T> {
  TWINVEC_HOST_DEVICE T operator()(T x, T y) const { return times(widen(x), y); }
};

template <class T, class S>
struct product_op : one_to_one<T> {
  scalar<S> a;
  TWINVEC_HOST_DEVICE T operator()(T x) const { return times(a.get(), x); }
};

template <class T>
using scale_op = product_op<T, scalar_of<T>>;

/// A complex x by a real a.
template <class T>
using scale_parts_op = product_op<T, real_of<T>>;

/// a x + y, rounded once for real types.
template <class T>
struct axpy_op : two_to_one<T> {
  scalar<scalar_of<T>> a;
  TWINVEC_HOST_DEVICE T operator()(T x, T y) const { return times_plus(a.get(), x, y); }
};

template <class T>
struct axpby_op : two_to_one<T> {
  scalar<scalar_of<T>> a;
  scalar<scalar_of<T>> b;
  TWINVEC_HOST_DEVICE T operator()(T x, T y) const {
    return is_zero(b.get()) ? times(a.get(), x) : combination(a.get(), x, b.get(), y);
  }
};

template <class T>
struct fill_op {
  using inputs = types<>;
  using outputs = types<T>;
  scalar<scalar_of<T>> a;

  TWINVEC_HOST_DEVICE T operator()() const {
    if constexpr (std::is_same_v<T, scalar_of<T>>) {
      return a.get();
    } else {
      return narrow<T>(to_double(a.get()));
    }
  }
};

template <class T>
struct copy_op : one_to_one<T> {
  TWINVEC_HOST_DEVICE T operator()(T x) const { return x; }
};

template <class T>
struct swap_op : two_to_two<T> {
  TWINVEC_HOST_DEVICE bundle<T, T> operator()(T x, T y) const { return bundled(y, x); }
};

}  // namespace twinvec::detail
