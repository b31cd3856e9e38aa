// The documented formula of each element-wise operation, on the oracle's fma.

#include <utility>

#include "oracle.hpp"

namespace tests::oracle {
namespace {

/// One type's arithmetic, in which each function rounds as the reference says.
struct arithmetic {
  type element;

  [[nodiscard]] real fused(real a, real b, real c) const {
    if (!is_integer(element)) return fma(element, a, b, c);
    const auto bits = [](real v) {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(v));
    };
    const std::uint64_t wrapped = bits(a) * bits(b) + bits(c);
    return element == type::i32 ? static_cast<std::int32_t>(wrapped)
                                : static_cast<real>(static_cast<std::int64_t>(wrapped));
  }

  [[nodiscard]] real times(real a, real b) const { return fused(a, b, -0.0L); }

  /// A product that feeds an fma. For 16-bit types it is exact.
  [[nodiscard]] real inner(real a, real b) const { return is_short(element) ? a * b : times(a, b); }

  [[nodiscard]] number product(number a, number x) const {
    if (!is_complex(element)) return times(a.real(), x.real());
    return {fused(a.real(), x.real(), -times(a.imag(), x.imag())),
            fused(a.real(), x.imag(), times(a.imag(), x.real()))};
  }

  [[nodiscard]] number axpy(number a, number x, number y) const {
    if (!is_complex(element)) return fused(a.real(), x.real(), y.real());
    return {fused(a.real(), x.real(), fused(-a.imag(), x.imag(), y.real())),
            fused(a.real(), x.imag(), fused(a.imag(), x.real(), y.imag()))};
  }

  [[nodiscard]] number axpby(number a, number x, number b, number y) const {
    if (b == number{}) return product(a, x);
    return axpy(a, x, is_complex(element) ? product(b, y) : inner(b.real(), y.real()));
  }

  template <class F>
  [[nodiscard]] number by_parts(number x, number y, F f) const {
    return {f(x.real(), y.real()), is_complex(element) ? f(x.imag(), y.imag()) : 0};
  }

  /// a x + b y for real a and b.
  [[nodiscard]] number combine(real a, number x, real b, number y) const {
    return by_parts(x, y, [&](real u, real v) { return fused(a, u, inner(b, v)); });
  }

  [[nodiscard]] std::pair<number, number> rotm(const numbers& param, number x, number y) const {
    const real flag = param[0].real();
    if (flag == -2) return {x, y};
    const real h11 = flag == 0 ? 1 : param[1].real();
    const real h21 = flag == 1 ? -1 : param[2].real();
    const real h12 = flag == 1 ? 1 : param[3].real();
    const real h22 = flag == 0 ? 1 : param[4].real();
    return {combine(h11, x, h12, y), combine(h22, y, h21, x)};
  }
};

}  // namespace

outcome apply(const update& task) {
  using enum mapping;
  const arithmetic in{task.element};
  const number a = task.scalars.empty() ? 0 : task.scalars[0];
  const number b = task.scalars.size() < 2 ? 0 : task.scalars[1];
  const auto scaled = [&](real u, real) { return in.times(a.real(), u); };
  outcome after{task.x, task.y};
  for (std::size_t i = 0; i < task.x.size(); ++i) {
    const number x = task.x[i];
    const number y = task.y.empty() ? 0 : task.y[i];
    switch (task.op) {
      case add: after.z.push_back(in.combine(1, x, 1, y)); break;
      case subtract: after.z.push_back(in.combine(1, x, -1, y)); break;
      case multiply: after.z.push_back(in.product(x, y)); break;
      case scale: after.x[i] = in.product(a, x); break;
      case scale_parts: after.x[i] = in.by_parts(x, x, scaled); break;
      case axpy: after.y[i] = in.axpy(a, x, y); break;
      case axpby: after.y[i] = in.axpby(a, x, b, y); break;
      case fill: after.x[i] = is_short(task.element) ? in.times(a.real(), 1) : a; break;
      case copy: after.y[i] = x; break;
      case swap: std::swap(after.x[i], after.y[i]); break;
      case rot:
        after.x[i] = in.combine(a.real(), x, b.real(), y);
        after.y[i] = in.combine(a.real(), y, -b.real(), x);
        break;
      case rotm: {
        const auto [new_x, new_y] = in.rotm(task.scalars, x, y);
        after.x[i] = new_x;
        after.y[i] = new_y;
      }
    }
  }
  return after;
}

}  // namespace tests::oracle
