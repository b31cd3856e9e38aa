#pragma once
/// \file
/// Norms, exact and rounded once.
/// Each has two forms. One returns the value, so it waits. The other takes a last argument of one
/// element and writes the result there; on device memory it neither waits nor allocates.

#include "context.hpp"
#include "detail/destination.hpp"

namespace twinvec {

namespace detail {
TWINVEC_API void asum(context&, const any_view& x, const destination&);
TWINVEC_API void nrm2(context&, const any_view& x, const destination&);
TWINVEC_API void distance(context&, const any_view& x, const any_view& y, const destination&);
}  // namespace detail

/// Queues the sum of |x[i]|; of |re| + |im| for complex x.
template <class X, class Result>
void asum(context& ctx, const X& x, Result&& result) {
  static_assert(detail::accepts<detail::numbers, X>,
                "twinvec::asum: x needs an element type: float, double, complex, half, bfloat16, "
                "int32 or int64");
  detail::asum(ctx, detail::input(x),
               detail::result_in<detail::real_t<detail::element_t<X>>, Result>(result));
}

/// Returns the sum of |x[i]|; of |re| + |im| for complex x.
template <class X>
detail::real_t<detail::element_t<X>> asum(context& ctx, const X& x) {
  return detail::wait_for<detail::real_t<detail::element_t<X>>>(
      [&](auto result) { twinvec::asum(ctx, x, result); });
}

/// Queues the Euclidean norm of x.
template <class X, class Result>
void nrm2(context& ctx, const X& x, Result&& result) {
  static_assert(detail::accepts<detail::floating, X>,
                "twinvec::nrm2: x needs an element type: float, double, complex, half or bfloat16");
  detail::nrm2(ctx, detail::input(x),
               detail::result_in<detail::real_t<detail::element_t<X>>, Result>(result));
}

/// Returns the Euclidean norm of x.
template <class X>
detail::real_t<detail::element_t<X>> nrm2(context& ctx, const X& x) {
  return detail::wait_for<detail::real_t<detail::element_t<X>>>(
      [&](auto result) { twinvec::nrm2(ctx, x, result); });
}

/// Queues the Euclidean norm of x - y.
template <class X, class Y, class Result>
void distance(context& ctx, const X& x, const Y& y, Result&& result) {
  static_assert(
      detail::accepts<detail::floating, X, Y>,
      "twinvec::distance: x and y need one element type: float, double, complex, half or bfloat16");
  detail::distance(ctx, detail::input(x), detail::input(y),
                   detail::result_in<detail::real_t<detail::element_t<X>>, Result>(result));
}

/// Returns the Euclidean norm of x - y.
template <class X, class Y>
detail::real_t<detail::element_t<X>> distance(context& ctx, const X& x, const Y& y) {
  return detail::wait_for<detail::real_t<detail::element_t<X>>>(
      [&](auto result) { twinvec::distance(ctx, x, y, result); });
}

}  // namespace twinvec
