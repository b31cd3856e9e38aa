#pragma once
/// \file
/// Sums and dot products, exact and rounded once. `sum<double>` rounds floats to a double.
/// Each has two forms. One returns the value, so it waits. The other takes a last argument of one
/// element and writes the result there; on device memory it neither waits nor allocates.

#include "context.hpp"
#include "detail/destination.hpp"

namespace twinvec {

namespace detail {
TWINVEC_API void sum(context&, const any_view& x, const destination&);
TWINVEC_API void dot(context&, const any_view& x, const any_view& y, const destination&);
TWINVEC_API void dotc(context&, const any_view& x, const any_view& y, const destination&);
}  // namespace detail

/// Queues the sum of x.
template <class X, class Result>
void sum(context& ctx, const X& x, Result&& result) {
  static_assert(detail::accepts<detail::numbers, X>,
                "twinvec::sum: x needs an element type: float, double, complex, half, bfloat16, "
                "int32 or int64");
  detail::sum(ctx, detail::input(x), detail::sum_in<detail::element_t<X>, Result>(result));
}

/// Returns the sum of x.
template <class R = void, class X>
detail::rounded_sum_t<R, X> sum(context& ctx, const X& x) {
  detail::check_rounded_sum<R, X>();
  return detail::wait_for<detail::rounded_sum_t<R, X>>(
      [&](auto result) { twinvec::sum(ctx, x, result); });
}

/// Queues the sum of x[i] y[i].
template <class X, class Y, class Result>
void dot(context& ctx, const X& x, const Y& y, Result&& result) {
  static_assert(detail::accepts<detail::numbers, X, Y>,
                "twinvec::dot: x and y need one element type: float, double, complex, half, "
                "bfloat16, int32 or int64");
  detail::dot(ctx, detail::input(x), detail::input(y),
              detail::sum_in<detail::element_t<X>, Result>(result));
}

/// Returns the sum of x[i] y[i].
template <class R = void, class X, class Y>
detail::rounded_sum_t<R, X> dot(context& ctx, const X& x, const Y& y) {
  detail::check_rounded_sum<R, X>();
  return detail::wait_for<detail::rounded_sum_t<R, X>>(
      [&](auto result) { twinvec::dot(ctx, x, y, result); });
}

/// Queues the sum of conj(x[i]) y[i].
template <class X, class Y, class Result>
void dotc(context& ctx, const X& x, const Y& y, Result&& result) {
  static_assert(detail::accepts<detail::numbers, X, Y>,
                "twinvec::dotc: x and y need one element type: float, double, complex, half, "
                "bfloat16, int32 or int64");
  detail::dotc(ctx, detail::input(x), detail::input(y),
               detail::sum_in<detail::element_t<X>, Result>(result));
}

/// Returns the sum of conj(x[i]) y[i].
template <class R = void, class X, class Y>
detail::rounded_sum_t<R, X> dotc(context& ctx, const X& x, const Y& y) {
  detail::check_rounded_sum<R, X>();
  return detail::wait_for<detail::rounded_sum_t<R, X>>(
      [&](auto result) { twinvec::dotc(ctx, x, y, result); });
}

}  // namespace twinvec
