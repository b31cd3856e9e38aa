#pragma once
/// \file
/// A reduction of each row, column or segment in one call. `result` has an element for each, with
/// the bits that the same reduction gives for that row alone. On device memory these calls neither
/// wait nor allocate, except to check offsets: see `segments`.

#include <cstdint>
#include <utility>

#include "batch.hpp"
#include "context.hpp"
#include "detail/destination.hpp"

namespace twinvec {

namespace detail {
TWINVEC_API void sum(context&, const any_batch& x, const any_view& result);
TWINVEC_API void dot(context&, const any_batch& x, const any_batch& y, const any_view& result);
TWINVEC_API void nrm2(context&, const any_batch& x, const any_view& result);
TWINVEC_API void mean(context&, const any_batch& x, const any_view& result);
TWINVEC_API void variance(context&, const any_batch& x, std::int64_t ddof, const any_view& result);
TWINVEC_API void argmax(context&, const any_batch& x, const any_view& result);
}  // namespace detail

/// The sum of each row or segment.
template <class T, class Result>
void sum(context& ctx, batch<T> x, Result&& result) {
  static_assert(detail::is_in<T>(detail::numbers),
                "twinvec::sum: x needs an element type: float, double, complex, half, bfloat16, "
                "int32 or int64");
  detail::sum(ctx, x.layout, detail::result_in<detail::sum_t<T>, Result>(result).view);
}

/// The dot product of each row or segment of x with the same one of y.
template <class T, class Result>
void dot(context& ctx, batch<T> x, batch<T> y, Result&& result) {
  static_assert(detail::is_in<T>(detail::numbers),
                "twinvec::dot: x needs an element type: float, double, complex, half, bfloat16, "
                "int32 or int64");
  detail::dot(ctx, x.layout, y.layout, detail::result_in<detail::sum_t<T>, Result>(result).view);
}

/// The dot product of each row of x with the one vector y.
template <class T, detail::operand Y, class Result>
void dot(context& ctx, batch<T> x, const Y& y, Result&& result) {
  static_assert(detail::code_of<T> == detail::code_of<detail::element_t<Y>>,
                "twinvec::dot: x and y need one element type");
  const batch<T> repeated{{detail::input(y), x.layout.count, 0}};
  twinvec::dot(ctx, x, repeated, std::forward<Result>(result));
}

/// The Euclidean norm of each row.
template <class T, class Result>
void nrm2(context& ctx, batch<T> x, Result&& result) {
  static_assert(detail::is_in<T>(detail::floating),
                "twinvec::nrm2: x needs an element type: float, double, complex, half or bfloat16");
  detail::nrm2(ctx, x.layout, detail::result_in<detail::real_t<T>, Result>(result).view);
}

/// The mean of each row.
template <class T, class Result>
void mean(context& ctx, batch<T> x, Result&& result) {
  static_assert(detail::is_in<T>(detail::reals),
                "twinvec::mean: x needs an element type: float, double, half or bfloat16");
  detail::mean(ctx, x.layout, detail::result_in<detail::real_t<T>, Result>(result).view);
}

/// The variance of each row.
template <class T, class Result>
void variance(context& ctx, batch<T> x, std::int64_t ddof, Result&& result) {
  static_assert(detail::is_in<T>(detail::reals),
                "twinvec::variance: x needs an element type: float, double, half or bfloat16");
  detail::variance(ctx, x.layout, ddof, detail::result_in<detail::real_t<T>, Result>(result).view);
}

/// The same with ddof = 0.
template <class T, detail::operand Result>
void variance(context& ctx, batch<T> x, Result&& result) {
  twinvec::variance(ctx, x, 0, std::forward<Result>(result));
}

/// The index, within each row, of its greatest element.
template <class T, class Result>
void argmax(context& ctx, batch<T> x, Result&& result) {
  static_assert(
      detail::is_in<T>(detail::ordered),
      "twinvec::argmax: x needs an element type: float, double, half, bfloat16, int32 or int64");
  detail::argmax(ctx, x.layout, detail::index_in<Result>(result).view);
}

}  // namespace twinvec
