#pragma once
/// \file
/// Steps of Krylov solvers in one pass over memory, with the bits of the separate calls.

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <utility>
#include <vector>

#include "context.hpp"
#include "detail/destination.hpp"

namespace twinvec {

namespace detail {
/// `y_at(ys, k)` gives the k-th of `count` vectors.
struct vector_list {
  const void* ys;
  std::size_t count;
  any_view (*y_at)(const void* ys, std::size_t k);
};

template <class Ys>
vector_list list_of(const Ys& ys) {
  return {&ys, std::size(ys), [](const void* list, std::size_t k) {
            return input(*std::next(std::begin(*static_cast<const Ys*>(list)),
                                    static_cast<std::ptrdiff_t>(k)));
          }};
}

template <class X>
using braced_views = std::initializer_list<view<const element_t<X>>>;

TWINVEC_API void dots(context&, const any_view& x, const vector_list& ys, const destination&);
TWINVEC_API void axpy_dot(context&, const any_view& a, const any_view& x, const any_view& y,
                          const any_view& z, const destination&);
TWINVEC_API void axpy_nrm2(context&, const any_view& a, const any_view& x, const any_view& y,
                           const destination&);
}  // namespace detail

/// Queues result[k] = dot(x, ys[k]), reading x once for every eight. `ys` is a range of operands,
/// or a braced list of views and `vector`s.
template <class X, class Ys = detail::braced_views<X>, class Result>
void dots(context& ctx, const X& x, const Ys& ys, Result&& result) {
  static_assert(detail::accepts<detail::float_or_double, X, decltype(*std::begin(ys))>,
                "twinvec::dots: x and ys need one element type: float or double");
  detail::dots(ctx, detail::input(x), detail::list_of(ys),
               detail::result_in<detail::element_t<X>, Result>(result));
}

/// Returns dot(x, ys[k]) for each k.
template <class X, class Ys = detail::braced_views<X>>
std::vector<detail::element_t<X>> dots(context& ctx, const X& x, const Ys& ys) {
  std::vector<detail::element_t<X>> values(std::size(ys));
  twinvec::dots(ctx, x, ys, values);
  return values;
}

/// Queues y = a x + y and the dot product of the new y with z, which may be y.
template <class A, class X, class Y, class Z, class Result>
void axpy_dot(context& ctx, const A& a, const X& x, Y&& y, const Z& z, Result&& result) {
  static_assert(detail::accepts<detail::float_or_double, X, Y, Z>,
                "twinvec::axpy_dot: x, y and z need one element type: float or double");
  detail::axpy_dot(ctx, detail::coefficient_for<X>{a}, detail::input(x), detail::output<Y>(y),
                   detail::input(z), detail::result_in<detail::element_t<X>, Result>(result));
}

/// Sets y = a x + y and returns the dot product of the new y with z, which may be y.
template <class A, class X, class Y, class Z>
detail::element_t<X> axpy_dot(context& ctx, const A& a, const X& x, Y&& y, const Z& z) {
  return detail::wait_for<detail::element_t<X>>(
      [&](auto result) { twinvec::axpy_dot(ctx, a, x, std::forward<Y>(y), z, result); });
}

/// Queues y = a x + y and the Euclidean norm of the new y.
template <class A, class X, class Y, class Result>
void axpy_nrm2(context& ctx, const A& a, const X& x, Y&& y, Result&& result) {
  static_assert(detail::accepts<detail::float_or_double, X, Y>,
                "twinvec::axpy_nrm2: x and y need one element type: float or double");
  detail::axpy_nrm2(ctx, detail::coefficient_for<X>{a}, detail::input(x), detail::output<Y>(y),
                    detail::result_in<detail::element_t<X>, Result>(result));
}

/// Sets y = a x + y and returns the Euclidean norm of the new y.
template <class A, class X, class Y>
detail::element_t<X> axpy_nrm2(context& ctx, const A& a, const X& x, Y&& y) {
  return detail::wait_for<detail::element_t<X>>(
      [&](auto result) { twinvec::axpy_nrm2(ctx, a, x, std::forward<Y>(y), result); });
}

}  // namespace twinvec
