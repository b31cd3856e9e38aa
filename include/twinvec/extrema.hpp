#pragma once
/// \file
/// Least and greatest elements. NaN wins, -0 is below +0, and an index is that of the first of the
/// winners, counted from 0. They refuse empty input.
/// Each has two forms. One returns the value, so it waits. The other takes a last argument of one
/// element and writes the result there; on device memory it neither waits nor allocates.

#include <cstddef>

#include "context.hpp"
#include "detail/destination.hpp"

namespace twinvec {

namespace detail {
TWINVEC_API void min(context&, const any_view& x, const destination&);
TWINVEC_API void max(context&, const any_view& x, const destination&);
TWINVEC_API void argmin(context&, const any_view& x, const destination&);
TWINVEC_API void argmax(context&, const any_view& x, const destination&);
TWINVEC_API void iamax(context&, const any_view& x, const destination&);
}  // namespace detail

/// Queues the least element.
template <class X, class Result>
void min(context& ctx, const X& x, Result&& result) {
  static_assert(
      detail::accepts<detail::ordered, X>,
      "twinvec::min: x needs an element type: float, double, half, bfloat16, int32 or int64");
  detail::min(ctx, detail::input(x),
              detail::result_in<detail::scalar_t<detail::element_t<X>>, Result>(result));
}

/// Returns the least element.
template <class X>
detail::scalar_t<detail::element_t<X>> min(context& ctx, const X& x) {
  return detail::wait_for<detail::scalar_t<detail::element_t<X>>>(
      [&](auto result) { twinvec::min(ctx, x, result); });
}

/// Queues the greatest element.
template <class X, class Result>
void max(context& ctx, const X& x, Result&& result) {
  static_assert(
      detail::accepts<detail::ordered, X>,
      "twinvec::max: x needs an element type: float, double, half, bfloat16, int32 or int64");
  detail::max(ctx, detail::input(x),
              detail::result_in<detail::scalar_t<detail::element_t<X>>, Result>(result));
}

/// Returns the greatest element.
template <class X>
detail::scalar_t<detail::element_t<X>> max(context& ctx, const X& x) {
  return detail::wait_for<detail::scalar_t<detail::element_t<X>>>(
      [&](auto result) { twinvec::max(ctx, x, result); });
}

/// Queues the index of the least element.
template <class X, class Result>
void argmin(context& ctx, const X& x, Result&& result) {
  static_assert(
      detail::accepts<detail::ordered, X>,
      "twinvec::argmin: x needs an element type: float, double, half, bfloat16, int32 or int64");
  detail::argmin(ctx, detail::input(x), detail::index_in<Result>(result));
}

/// Returns the index of the least element.
template <class X>
std::size_t argmin(context& ctx, const X& x) {
  return detail::wait_for<std::size_t>([&](auto result) { twinvec::argmin(ctx, x, result); });
}

/// Queues the index of the greatest element.
template <class X, class Result>
void argmax(context& ctx, const X& x, Result&& result) {
  static_assert(
      detail::accepts<detail::ordered, X>,
      "twinvec::argmax: x needs an element type: float, double, half, bfloat16, int32 or int64");
  detail::argmax(ctx, detail::input(x), detail::index_in<Result>(result));
}

/// Returns the index of the greatest element.
template <class X>
std::size_t argmax(context& ctx, const X& x) {
  return detail::wait_for<std::size_t>([&](auto result) { twinvec::argmax(ctx, x, result); });
}

/// Queues the index of the greatest |x[i]|; of |re| + |im| for complex x.
template <class X, class Result>
void iamax(context& ctx, const X& x, Result&& result) {
  static_assert(detail::accepts<detail::numbers, X>,
                "twinvec::iamax: x needs an element type: float, double, complex, half, bfloat16, "
                "int32 or int64");
  detail::iamax(ctx, detail::input(x), detail::index_in<Result>(result));
}

/// Returns the index of the greatest |x[i]|; of |re| + |im| for complex x.
template <class X>
std::size_t iamax(context& ctx, const X& x) {
  return detail::wait_for<std::size_t>([&](auto result) { twinvec::iamax(ctx, x, result); });
}

}  // namespace twinvec
