#pragma once
// An element-wise operation: `inputs`, `outputs`, and what becomes of one element.

#include <twinvec/elementwise.hpp>
#include <twinvec/rotations.hpp>

#include "ops/lists.hpp"
#include "ops/rotations.hpp"

namespace twinvec::detail {

template <class T>
struct add_op : two_to_one<T> {
  TWINVEC_HOST_DEVICE auto operator()(auto x, auto y) const { return plus(x, y); }
};

template <class T>
struct subtract_op : two_to_one<T> {
  TWINVEC_HOST_DEVICE auto operator()(auto x, auto y) const { return minus(x, y); }
};

template <class T>
struct multiply_op : two_to_one<T> {
  TWINVEC_HOST_DEVICE auto operator()(auto x, auto y) const { return times(widen(x), y); }
};

template <class T, class S>
struct product_op : one_to_one<T> {
  scalar<S> a;
  TWINVEC_HOST_DEVICE auto operator()(auto x) const { return times(a.get(), x); }
};

template <class T>
using scale_op = product_op<T, scalar_t<T>>;

/// A complex x by a real a.
template <class T>
using scale_parts_op = product_op<T, part_t<T>>;

/// a x + y, rounded once for real types.
template <class T>
struct axpy_op : two_to_one<T> {
  scalar<scalar_t<T>> a;
  TWINVEC_HOST_DEVICE auto operator()(auto x, auto y) const { return times_plus(a.get(), x, y); }
};

template <class T>
struct axpby_op : two_to_one<T> {
  scalar<scalar_t<T>> a;
  scalar<scalar_t<T>> b;
  TWINVEC_HOST_DEVICE auto operator()(auto x, auto y) const {
    return is_zero(b.get()) ? times(a.get(), x) : combination(a.get(), x, b.get(), y);
  }
};

template <class T>
struct fill_op {
  using inputs = types<>;
  using outputs = types<T>;
  scalar<scalar_t<T>> a;

  TWINVEC_HOST_DEVICE T operator()() const {
    if constexpr (std::is_same_v<T, scalar_t<T>>) {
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

// The empty comments keep clang-format to one entry a line.
using map_jobs = each<map_job, over<add_op, signatures::add>,              //
                      over<subtract_op, signatures::subtract>,             //
                      over<multiply_op, signatures::multiply>,             //
                      over<scale_op, signatures::scale>,                   //
                      over<scale_parts_op, signatures::scale, complexes>,  //
                      over<axpy_op, signatures::axpy>,                     //
                      over<axpby_op, signatures::axpby>,                   //
                      over<fill_op, signatures::fill>,                     //
                      over<copy_op, signatures::copy>,                     //
                      over<swap_op, signatures::swap>,                     //
                      over<rot_op, signatures::rot>,                       //
                      over<matrix_op, signatures::rotm>,                   //
                      over<rotm_op, signatures::rotm>,                     //
                      over<rotg_op, signatures::rotg>,                     //
                      over<rotmg_op, signatures::rotmg>>;

}  // namespace twinvec::detail
