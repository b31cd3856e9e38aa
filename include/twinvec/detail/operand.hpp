#pragma once
// Turns whatever a caller passes into the one description that the compiled library takes. Each
// function here accepts any type, so a mistake ends in one static_assert and no cascade.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "../view.hpp"
#include "element.hpp"

namespace twinvec::detail {

/// A view with its element type as a value.
struct any_view {
  void* pointer = nullptr;
  std::size_t size = 0;
  std::ptrdiff_t stride = 1;
  std::size_t element_bytes = 0;
  element type = other;
  bool on_host = false;  ///< Known to be a host variable, which saves asking CUDA.
};

struct not_an_operand {};

template <class X>
constexpr auto as_view(X& x) {
  if constexpr (requires { view{x.data(), x.size(), x.stride()}; }) {
    return view{x.data(), x.size(), x.stride()};
  } else if constexpr (requires { view{x.data(), x.size()}; }) {
    return view{x.data(), x.size()};
  } else if constexpr (requires { view{x.data().get(), x.size()}; }) {  // Thrust's vectors
    return view{x.data().get(), x.size()};
  } else if constexpr (std::is_bounded_array_v<X>) {
    return view{&x[0], std::extent_v<X>};
  } else {
    return view<not_an_operand>{};
  }
}

template <class X>
using view_t = decltype(as_view(std::declval<std::remove_reference_t<X>&>()));

template <class X>
using element_t = typename view_t<X>::value_type;

template <class X>
concept operand = !std::is_same_v<element_t<X>, not_an_operand>;

/// Whether the operands have one element type, and it is in `Set`.
template <unsigned Set, class X, class... Others>
inline constexpr bool accepts =
    is_in<element_t<X>>(Set) && ((code_of<element_t<X>> == code_of<element_t<Others>>) && ...);

template <class X>
inline constexpr bool has_writable_elements = std::is_same_v<view_t<X>, view<element_t<X>>>;

template <class T>
any_view erase(view<T> x) {
  using value_type = std::remove_cv_t<T>;
  return {const_cast<value_type*>(x.data()), x.size(), x.stride(), sizeof(T), code_of<value_type>};
}

template <class X>
any_view input(const X& x) {
  return erase(as_view(x));
}

/// Takes X as a forwarding reference deduces it. A temporary must be a view or a span: what is
/// written to a temporary container would be lost.
template <class X>
any_view output(std::remove_reference_t<X>& x) {
  static_assert(
      std::is_lvalue_reference_v<X> ? has_writable_elements<X> : has_writable_elements<const X>,
      "twinvec: an output must be writable: neither const nor a temporary container");
  return erase(as_view(x));
}

template <class T>
any_view variable(T& value) {
  any_view one = erase(view{&value, 1});
  one.on_host = true;
  return one;
}

/// A coefficient of type S: a number, or an operand of one element, which is read in stream order.
template <class S>
class coefficient {
 public:
  template <class A>
  explicit coefficient(const A& a) {
    if constexpr (operand<A>) {
      static_assert(is_in<S>(other) || code_of<element_t<A>> == code_of<S>,
                    "twinvec: a scalar in memory needs the element type (float for 16-bit types)");
      in_memory_ = input(a);
    } else if constexpr (std::is_constructible_v<S, A> &&
                         (std::is_integral_v<A> || !std::is_integral_v<S>)) {
      value_ = static_cast<S>(a);
    } else {
      static_assert(is_in<S>(other), "twinvec: the scalar does not convert to the element type");
    }
  }

  operator any_view() const {
    return in_memory_.element_bytes != 0 ? in_memory_ : variable(value_);
  }

 private:
  S value_{};
  any_view in_memory_;
};

template <class X>
using coefficient_for = coefficient<scalar_t<element_t<X>>>;

}  // namespace twinvec::detail
