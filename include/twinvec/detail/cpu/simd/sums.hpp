#pragma once
// Floating-point sums in SIMD lanes. They take terms as an enclosure does.

#include "../tile.hpp"
#include "elements.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// The least normal double. It stands for any error of underflow, as subnormals are slow.
inline constexpr double tiny = 0x1p-1022;

#ifdef TWINVEC_AVX512

/// A sum that is allowed to round. As on a GPU, it is only ever rounded down, and also only up.
struct rounded_sums {
  static constexpr bool is_directed = true;
  doubles down = splat<doubles>(-0.0);
  doubles up = splat<doubles>(-0.0);

  void add(doubles x) { add_between(x, x); }

  void add_product(doubles x, doubles y) {
    down = fused_rounding<downward>(x, y, down);
    up = fused_rounding<upward>(x, y, up);
  }

  /// Adds what `high` loses as it takes x y. One fused step gives both the product's error and that
  /// half of TwoSum's.
  void add_loss(doubles& high, doubles x, doubles y) {
    hold_in_register(x);
    hold_in_register(y);
    const doubles sum = high + x * y;
    const doubles from_product = sum - high;
    const doubles lost = std::exchange(high, sum) - (sum - from_product);
    add_between(add_rounding<downward>(lost, product_minus<downward>(x, y, from_product)),
                add_rounding<upward>(lost, product_minus<upward>(x, y, from_product)));
  }

  void allow(doubles error) { add_between(-error, error); }
  void merge(const rounded_sums& other) { add_between(other.down, other.up); }

  [[nodiscard]] doubles value() const { return up; }
  [[nodiscard]] doubles radius() const { return add_rounding<upward>(up, -down); }

  static void for_each_field(auto f, auto&... all) {
    f(all.down...);
    f(all.up...);
  }

 private:
  /// TwoSum keeps the adders busy, and some processors have other units for fused steps.
  void add_between(doubles least, doubles most) {
    down = fused_rounding<downward>(least, splat<doubles>(1), down);
    up = fused_rounding<upward>(most, splat<doubles>(1), up);
  }
};

#else

/// A sum that is allowed to round. Each step is off by at most 2^-53 of its result, and `drift`
/// adds up those results' magnitudes.
struct rounded_sums {
  static constexpr bool is_directed = false;
  doubles sum = splat<doubles>(-0.0);
  doubles drift{};

  void add(doubles x) { set(sum + x); }

  /// For a product that a double holds.
  void add_product(doubles x, doubles y) { set(multiply_add(x, y, sum)); }

  /// Adds what `high` loses as it takes x y. The sum of the two errors is at most |sum| before plus
  /// |sum| after, so `drift` covers its rounding.
  void add_loss(doubles& high, doubles x, doubles y) {
    const doubles product = x * y;
    const split_sums s = two_sum(high, product);
    high = s.sum;
    add(s.error + fused(x, y, -product));
  }

  void allow(doubles error) { drift = multiply_add(error, splat<doubles>(0x1p50), drift); }

  void merge(const rounded_sums& other) {
    drift += other.drift;
    add(other.sum);
  }

  [[nodiscard]] doubles value() const { return sum; }

  /// Twice what four roundings a step need. A tiny drift could underflow, and is a bound unscaled.
  [[nodiscard]] doubles radius() const { return drift * (drift < 0x1p-900 ? 1.0 : 0x1p-50); }

  static void for_each_field(auto f, auto&... all) {
    f(all.sum...);
    f(all.drift...);
  }

 private:
  void set(doubles value) {
    sum = value;
    drift = multiply_add(absolute(value), splat<doubles>(1), drift);
  }
};

#endif

/// Some rows of a `bounded_sums`.
struct bounded_lanes {
  doubles high;
  doubles middle;
  doubles low;
  doubles radius;

  static bounded_lanes of(const bounded_sums& all, int first) {
    return {load<doubles>(all.high + first), load<doubles>(all.middle + first),
            load<doubles>(all.low + first), load<doubles>(all.radius + first)};
  }

  void add(doubles x) {
    const split_sums top = two_sum(high, x);
    const split_sums next = two_sum(middle, top.error);
    const split_sums last = two_sum(low, next.error);
    *this = {top.sum, next.sum, last.sum, radius + absolute(last.error)};
  }
};

/// `Levels` running sums, each of which takes exactly what the one above has lost, and then the
/// `rest`. Sums of doubles can overflow, so with two levels `special` adds up the terms that are
/// not finite.
template <class Real, bool Products, int Levels>
struct lane_sums {
  static constexpr bool can_overflow = std::is_same_v<Real, double>;
  static constexpr bool has_special = can_overflow && Levels == 2;
  static constexpr int fields = Levels + 2 + (has_special ? 1 : 0);

  doubles level[2]{splat<doubles>(-0.0), splat<doubles>(-0.0)};
  rounded_sums rest;
  doubles special{};

  void add(floats x) { take(convert<double>(x)); }

  void add(doubles x) {
    note(is_finite(x), x);
    take(x);
  }

  void add_product(floats x, floats y) {
    if constexpr (Levels == 0) {
      rest.add_product(convert<double>(x), convert<double>(y));
    } else {
      take(convert<double>(x) * convert<double>(y));
    }
  }

  void add_product(doubles x, doubles y) {
    note(is_finite(x) & is_finite(y), x * y);
    take_product(x, y);
  }

  void add_difference(doubles x, doubles y) {
    note(is_finite(x) & is_finite(y), x - y);
    const split_sums d = two_sum(x, -y);
    take(d.sum);
    take<1>(d.error);
  }

  /// Rounding the difference and its square moves that by under 2^-51 of itself.
  void add_squared_difference(floats x, floats y) {
    const doubles d = convert<double>(x) - convert<double>(y);
    const doubles square = d * d;
    if constexpr (Levels == 0) {
      rest.add(square);
      rest.allow(square * 0x1p-51);
    } else {
      add_squared_difference(convert<double>(x), convert<double>(y));
    }
  }

  /// (d + e)^2 = d^2 + 2 d e + e^2, where the last is below 2^-53 of the second.
  void add_squared_difference(doubles x, doubles y) {
    note(is_finite(x) & is_finite(y), absolute(x - y));
    const auto [d, e] = two_sum(x, -y);
    take_product(d, d);
    const doubles cross = (d + d) * e;
    rest.add(cross);
    rest.allow(e != 0 ? multiply_add(absolute(cross), splat<doubles>(0x1p-51), splat<doubles>(tiny))
                      : 0.0);
  }

  void merge(const lane_sums& other) {
    rest.merge(other.rest);
    if constexpr (Levels > 0) take(other.level[0]);
    if constexpr (Levels > 1) take<1>(other.level[1]);
    if constexpr (has_special) special += other.special;
  }

  static void for_each_field(auto f, auto&... all) {
    if constexpr (Levels > 0) f(all.level[0]...);
    if constexpr (Levels > 1) f(all.level[1]...);
    rounded_sums::for_each_field(f, all.rest...);
    if constexpr (has_special) f(all.special...);
  }

  /// Two bounds on the rest. The margin in a radius also covers their rounding.
  [[nodiscard]] std::pair<doubles, doubles> ends() const {
#ifdef TWINVEC_AVX512
    return {rest.down, rest.up};
#else
    return {rest.value() - rest_radius(), rest.value() + rest_radius()};
#endif
  }

  [[nodiscard]] bounded_lanes bounded() const {
    doubles high = Levels == 0 ? rest.value() : level[0];
    doubles radius = rest_radius();
    if constexpr (can_overflow) {
      // An enclosure relies on terms below this.
      const doubles known = has_special ? special : doubles{};
      const words is_safe = (absolute(high) < 0x1p980) & (known == 0);
      radius = is_safe ? radius : __builtin_inf();
      high = is_safe ? high : known;
    }
    if constexpr (Levels == 2) return {high, level[1], rest.value(), radius};
    return {high, Levels == 1 ? rest.value() : doubles{}, doubles{}, radius};
  }

  void publish(bounded_sums& to, int first) const {
    const bounded_lanes sums = bounded();
    store(to.high + first, sums.high);
    store(to.middle + first, sums.middle);
    store(to.low + first, sums.low);
    store(to.radius + first, sums.radius);
  }

  template <int From = 0>
  void take(doubles x) {
    if constexpr (From >= Levels) {
      rest.add(x);
    } else {
      const split_sums s = two_sum(level[From], x);
      level[From] = s.sum;
      take<From + 1>(s.error);
    }
  }

  void take_product(doubles x, doubles y) {
    if constexpr (Levels == 1) {
      rest.add_loss(level[0], x, y);
    } else {
      const doubles product = x * y;
      take(product);
      take<1>(fused(x, y, -product));
      rest.allow((absolute(product) < 0x1p-960) & (x != 0) & (y != 0) ? tiny : 0.0);
    }
  }

 private:
  /// Each product of a block may have lost 2^-1075 unseen.
  [[nodiscard]] doubles rest_radius() const {
    constexpr bool is_blind = can_overflow && Products && Levels == 1 && !rounded_sums::is_directed;
    return is_blind ? rest.radius() + 0x1p-1000 : rest.radius();
  }

  void note(words is_ordinary, doubles term) {
    if constexpr (has_special) special = is_ordinary ? special : special + term;
  }
};

/// For `accuracy::fast`.
template <class R>
struct plain_lanes {
  static constexpr int fields = 1;
  vec<R> sum = splat<vec<R>>(-0.0);

  void add(vec<R> x) { sum += x; }
  void add_product(vec<R> x, vec<R> y) { sum = multiply_add(x, y, sum); }
  void add_squared_difference(vec<R> x, vec<R> y) { add_product(x - y, x - y); }
  void merge(const plain_lanes& other) { sum += other.sum; }
  static void for_each_field(auto f, auto&... all) { f(all.sum...); }

  /// Only vectors are added so, and each is the first row of its tile.
  void publish(bounded_sums& to, int) const { to.high[0] = sum[0]; }
};

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
