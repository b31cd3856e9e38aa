#pragma once
// The formulas and the rounding of many rows' results at once. A row that this leaves open may
// still be settled by the scalar code in loop/sums.hpp.

#include "sums.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// Numbers within `radius` of high + low, but for the radius's own rounding, which `round_to`
/// allows for. The radius stays zero while every step is exact, so ties are settled.
struct balls {
  doubles high;
  doubles low;
  doubles radius;

  [[nodiscard]] words are_zero() const { return (high == -low) & (radius == 0); }
};

inline balls balls_of(const bounded_lanes& x) {
  const split_sums top = two_sum(x.high, x.middle);
  const split_sums bottom = two_sum(top.error, x.low);
  return {top.sum, bottom.sum, x.radius + absolute(bottom.error)};
}

/// A radius that must not underflow to zero unless `cause` is.
inline doubles kept_from_zero(doubles radius, doubles cause) {
  return cause == 0 ? 0.0 : radius + tiny;
}

/// For a whole number n, whose remainders doubles always hold.
inline balls quotient(const balls& x, doubles n) {
  const doubles high = x.high / n;
  const split_sums rest = two_sum(fused(-high, n, x.high), x.low);
  const doubles low = rest.sum / n;
  const doubles lost = x.radius + absolute(rest.error) + absolute(fused(-low, n, rest.sum));
  return {high, low, kept_from_zero(lost / n, lost)};
}

/// With t = d / 2s, the root of s^2 + d is within t^2 / s of s + t.
inline balls root(const balls& x) {
  const auto [high, low] = two_sum(x.high, x.low);
  const doubles s = square_root(high);
  const doubles d = fused(-s, s, high) + low;
  const doubles t = d / (s + s);
  const doubles radius =
      kept_from_zero(x.radius / s + absolute(t) * 0x1p-50, x.radius + absolute(d));
  return {s, t, high >= 0x1p-900 ? radius : __builtin_inf()};
}

/// n squares - sum^2.
inline balls centered(const balls& sum, const balls& squares, doubles n) {
  lane_sums<double, true, 2> all;
  all.take_product(squares.high, n);
  all.take_product(squares.low, n);
  all.take_product(-sum.high, sum.high);
  all.take_product(-2 * sum.high, sum.low);
  all.take_product(-sum.low, sum.low);
  const doubles reach = 2 * (absolute(sum.high) + absolute(sum.low)) + sum.radius;
  const doubles inherited =
      kept_from_zero(n * squares.radius + reach * sum.radius, squares.radius + sum.radius);
  return balls_of({all.level[0], all.level[1], all.rest.value(), all.rest.radius() + inherited});
}

/// Sets the lanes of `result` whose bounds round alike, and returns those.
template <class R>
words round_to(const balls& x, doubles& result) {
  const doubles margin = x.radius == 0 ? 0.0 : 2 * x.radius + absolute(x.low) * 0x1p-51;
  result = convert<double>(nearest_sum<R>(x.high, x.low - margin));
  // Short sums of floats are nearly always exact.
  if (sizeof(R) == sizeof(float) && lane_bits(x.radius != 0) == 0) return is_finite(x.high + x.low);
  const doubles upper = convert<double>(nearest_sum<R>(x.high, x.low + margin));
  return (bits_of(result) == bits_of(upper)) & is_finite(x.high + x.low + margin);
}

/// Result k of the rows from `first` on, which have n elements each, and are added to `result` if
/// the goal adds. Returns the lanes that have it. Without `Formulas`, the goal is a sum.
template <class R, bool Formulas>
words round_lanes(const round_tile& work, const goal& goal, int k, int first, doubles n,
                  doubles& result) {
  bounded_lanes sum = bounded_lanes::of(work.parts[k], first);
  words is_special = ~is_finite(sum.high);
  if (goal.adds) {
    is_special |= ~is_finite(result) & is_finite(sum.radius);
    sum.add(result);
  }
  balls x = balls_of(sum);
  doubles special = sum.high;
  doubles zero = (sum.high == 0) & (n > (goal.adds ? -1.0 : 0.0)) ? sum.high : 0.0;
  if (Formulas && goal.what != formula::root) {
    const words has_too_few = n <= static_cast<double>(goal.ddof);
    special = has_too_few ? not_a_number() : special;
    is_special |= has_too_few;
  }
  if (Formulas && is_centered(goal.what)) {
    x = centered(x, balls_of(bounded_lanes::of(work.parts[1], first)), n);
    n *= n - static_cast<double>(goal.ddof);
    special = splat<doubles>(not_a_number());
    zero = doubles{};
  }
  const words is_zero = x.are_zero();
  if (Formulas && goal.what != formula::root) x = quotient(x, n);
  if (Formulas && (goal.what == formula::root || goal.what == formula::stddev)) x = root(x);

  const words is_known = round_to<R>(x, result);
  if (lane_bits(is_special | is_zero) == 0) return is_known;
  special = is_nan(special) ? not_a_number() : special;
  result = is_special ? special : is_zero ? zero : result;
  return is_known | is_zero | is_special;
}

template <class R, bool Formulas, int Results>
std::uint64_t round_rows(const round_tile work) {
  const goal goal = work.goal;  // Copies, which no store can alias.
  std::uint64_t settled = 0;
  for (int first = 0; first < work.count; first += width) {
    const int count = lesser(work.count - first, width);
    doubles n = convert<double>(load<vec<std::int32_t, width>>(work.sizes + first));
    if (work.skipped != nullptr) n -= load<doubles>(work.skipped + first);
    const auto place = [&](int k) { return static_cast<R*>(work.results[k]) + first; };
    doubles before[Results]{};
    doubles results[Results];
    words all = ~words{};
    TWINVEC_UNROLLED
    for (int k = 0; k < Results; ++k) {
      if (goal.adds) before[k] = convert<double>(load_first<vec<R, width>>(place(k), count));
      results[k] = before[k];
      all &= round_lanes<R, Formulas>(work, goal, k, first, n, results[k]);
    }
    TWINVEC_UNROLLED
    for (int k = 0; k < Results; ++k) {
      store_first(place(k), count,
                  convert<R>(goal.adds ? all ? results[k] : before[k] : results[k]));
    }
    settled |= std::uint64_t{lane_bits(all)} << first;
  }
  return ~settled & first_bits(work.count);
}

inline void run(round_tile& work) {
  const auto round_to = [&]<class R>(R) {
    if (work.goal.what != formula::sum) return round_rows<R, true, 1>(work);
    return work.goal.results == 1 ? round_rows<R, false, 1>(work) : round_rows<R, false, 2>(work);
  };
  work.open = work.goal.type == f32 ? round_to(float{}) : round_to(double{});
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
