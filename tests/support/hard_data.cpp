// Data built to sit where rounding is hardest.

#include <cmath>
#include <utility>

#include "generator.hpp"

namespace tests {
namespace {

using enum reduction;

/// Appends whole numbers whose squares add up to `total`.
void append_roots(numbers& roots, real total) {
  while (total > 0) {
    const real root = std::floor(std::sqrt(total));
    roots.emplace_back(root);
    total -= root * root;
  }
}

/// Values in units of the result's last place, whose reduction is `whole` and a half.
struct tie_builder {
  type element;
  real whole;
  real tiny;
  nudge side;

  /// The value before the power of two `v`, if the tie is to be missed from below.
  [[nodiscard]] real shaved(real v) const {
    return side == nudge::below ? v - v * power_of_two(-format_of(element).precision) : v;
  }
  [[nodiscard]] real extra() const { return side == nudge::above ? tiny : 0; }
  [[nodiscard]] real signed_tiny() const { return side == nudge::below ? -tiny : extra(); }

  [[nodiscard]] numbers summands(real count) const {
    const real high = representable(element, whole * count).real();
    return {high, std::fma(whole, count, -high), count / 2, signed_tiny()};
  }

  [[nodiscard]] numbers magnitudes() const {
    const real rest = 0.5L - shaved(0.5L);
    return {whole, -shaved(0.5L), shaved(rest), -extra()};
  }

  /// (whole + 1/2)^2 = whole^2 + whole + 1/4.
  [[nodiscard]] numbers norm_parts() const {
    numbers parts{whole, shaved(0.5L), extra()};
    append_roots(parts, whole);
    return parts;
  }

  /// Their squares add up to 2 whole + 1.
  [[nodiscard]] numbers square_parts() const {
    numbers parts{shaved(1), extra()};
    append_roots(parts, 2 * whole);
    return parts;
  }
};

}  // namespace

problem generator::ill_conditioned(reduction op, type element, std::size_t n, int exponent) {
  problem task = make(op, element, 3);
  for (int reach = exponent; task.x.size() < n; reach = between(0, exponent)) {
    // Two terms or a product, less the rounded result, less its rounding error.
    if (op == dot) {
      const real a = value(element, reach / 2, reach / 2).real();
      const real b = value(element, reach - reach / 2, reach - reach / 2).real();
      const real high = representable(element, a * b).real();
      task.x.insert(task.x.end(), {a, -high, 1});
      task.y.insert(task.y.end(), {b, 1, -std::fma(a, b, -high)});
    } else {
      const real a = value(element, reach, reach).real();
      const real b = value(element, reach - 8, reach - 1).real();
      const real high = representable(element, a + b).real();
      task.x.insert(task.x.end(), {a, b, -high, high - (a + b)});
    }
  }
  shuffle(task);
  return task;
}

problem generator::tie(reduction op, type element, nudge side) {
  const bool single = element == type::f32;
  const int top = format_of(element).precision - 1;
  const tie_builder parts{element, std::abs(value(element, top, top).real()),
                          power_of_two(single ? -between(90, 120) : -between(120, 700)), side};
  const real unit = power_of_two(single ? between(-25, 25) : between(-300, 300));
  const std::size_t pairs = one_in(2) ? 0 : below(40);

  problem task{op, element, {}};
  std::size_t n = 0;
  if (op == sum || op == dot) {
    task.x = parts.summands(1);
  } else if (op == mean) {
    n = 4 + 2 * pairs + below(100);
    task.x = parts.summands(static_cast<real>(n));
  } else if (op == asum) {
    task.x = parts.magnitudes();
  } else {
    task.x = op == variance ? parts.square_parts() : parts.norm_parts();
  }
  const real sign = one_in(2) ? 1 : -1;
  for (number& x : task.x) x = x.real() * unit * sign;

  if (op == sum || op == dot || op == mean) {
    for (std::size_t i = 0; i < pairs; ++i) {
      const real noise = value(element, -20, 60).real() * unit;
      task.x.insert(task.x.end(), {noise, -noise});
    }
  }
  if (op == dot) {
    for (number& x : task.x) {
      task.y.emplace_back(power_of_two(-between(0, 10)));
      x = x.real() / task.y.back().real();
    }
  } else if (op == distance) {
    for (number& x : task.x) task.y.push_back(one_in(2) ? std::exchange(x, 0) : 0);
    for (std::size_t i = 0; i < pairs; ++i) {
      task.x.push_back(value(element, 0, 100));
      task.y.push_back(task.x.back());
    }
  } else if (op == variance || op == stddev) {
    // With each value's negative the mean is 0, and a divisor of 2 * 4^k keeps the midpoint.
    for (const number x : numbers{task.x}) task.x.emplace_back(-x.real());
    task.ddof = between(0, 2);
    n = (std::size_t{32} << (2 * below(3))) + static_cast<std::size_t>(task.ddof);
  }
  scatter(task, n);
  return task;
}

}  // namespace tests
