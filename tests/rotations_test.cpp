#include <cmath>

#include <twinvec/rotations.hpp>

#include "support/generator.hpp"
#include "support/suite.hpp"
#include "support/typed.hpp"

namespace tests {
namespace {

/// Returns r, z, c and s.
numbers run_rotg(tv::context& ctx, type element, number a, number b, place memory) {
  const operand cells[] = {{ctx, element, {a}, {memory}},
                           {ctx, element, {b}, {memory}},
                           operand::blank(ctx, part_type(element), 1, {memory}),
                           operand::blank(ctx, element, 1, {memory})};
  with_type(element, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T> || is_complex(type_of<T>)) {
      tv::rotg(ctx, cells[0].as<T>(), cells[1].as<T>(), cells[2].as<norm_of<T>>(),
               cells[3].as<T>());
    }
  });
  return {cells[0].read()[0], cells[1].read()[0], cells[2].read()[0], cells[3].read()[0]};
}

/// Returns d1, d2, x1, y1, and the five of param.
numbers run_rotmg(tv::context& ctx, type element, numbers arguments, place memory) {
  arguments.resize(9, nan);
  const operand cells{ctx, element, arguments, {memory}};
  with_type(element, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) {
      T* const at = cells.as<T>().data();
      tv::rotmg(ctx, tv::view{at, 1}, tv::view{at + 1, 1}, tv::view{at + 2, 1}, tv::view{at + 3, 1},
                tv::view{at + 4, 5});
    }
  });
  return cells.read();
}

/// Whether two values are within a few roundings, relative to `size`.
bool near(type element, number got, number expected, real size) {
  const format& limits = format_of(element);
  return std::abs(got - expected) <=
         16 * size * power_of_two(-limits.precision) + 2 * power_of_two(limits.min_exponent);
}

}  // namespace

BACKEND_TEST("rotg keeps BLAS's conventions for signs, zeros and z") {
  for (const type element : float_and_double) {
    const auto ratio = [&](real a, real b) { return representable(element, a / b); };
    const auto check = [&](real a, real b, const numbers& expected) {
      if (thinned_out()) return;
      const numbers got = run_rotg(ctx, element, a, b, place::device);
      for (std::size_t i = 0; i < got.size(); ++i) {
        CHECK_MESSAGE(near(element, got[i], expected[i], std::abs(expected[i])), to_text(got));
      }
    };
    check(4, 3, {5, ratio(3, 5), ratio(4, 5), ratio(3, 5)});
    check(3, 4, {5, ratio(5, 3), ratio(3, 5), ratio(4, 5)});
    check(-4, 3, {-5, ratio(-3, 5), ratio(4, 5), ratio(-3, 5)});
    check(3, -4, {-5, ratio(-5, 3), ratio(-3, 5), ratio(4, 5)});
    check(0, 0, {0, 0, 1, 0});
    check(-2, 0, {-2, 0, 1, 0});
    check(0, -2, {-2, 1, 0, 1});
  }
}

BACKEND_TEST("rotg zeroes b at any scale, with the same bits on every back end") {
  generator random{100};
  tv::context cpu{tv::impl::cpu};
  for (const type element : {type::f32, type::f64, type::c32, type::c64}) {
    const int reach = format_of(element).max_exponent - 12;
    for (std::size_t trial = 0; trial < (small_scale() ? 1 : 60); ++trial) {
      const int scale = random.between(-reach, reach);
      const int other = trial % 3 == 0 ? random.between(-reach, reach) : scale;
      const number a = trial == 1 ? 0 : random.value(element, scale - 8, scale + 8);
      const number b = trial == 2 ? 0 : random.value(element, other - 8, other + 8);
      const numbers got = run_rotg(ctx, element, a, b, all_places[trial % 4]);
      INFO(to_text(a), ", ", to_text(b), " gave ", to_text(got));
      const number r = got[0];
      const number c = got[2];
      const number s = got[3];
      const real length = std::hypot(std::abs(a), std::abs(b));
      CHECK(near(element, c * c + std::norm(s), 1, 1));
      CHECK(near(element, c * a + s * b, r, length));
      CHECK(near(element, c * b - std::conj(s) * a, 0, length));
      if (is_complex(element)) CHECK((c.real() >= 0 && same_bits(got[1], b)));
      check_same(got, run_rotg(cpu, element, a, b, place::host), "rotg, beside cpu's");
    }
  }
}

BACKEND_TEST(
    "rotmg zeroes y1 and keeps the weighted length, with the same bits on every back end") {
  generator random{101};
  tv::context cpu{tv::impl::cpu};
  for (const type element : float_and_double) {
    for (std::size_t trial = 0; trial < (small_scale() ? 1 : 80); ++trial) {
      // Weights beyond 2^24 either way make it rescale.
      const int reach = trial % 2 == 0 ? 3 : 55;
      const real d1 = std::abs(random.value(element, -reach, reach).real());
      const real d2 = std::abs(random.value(element, -reach, reach).real());
      const real x = random.value(element, -3, 3).real();
      const real y = random.value(element, -3, 3).real();
      const numbers got = run_rotmg(ctx, element, {d1, d2, x, y}, all_places[trial / 2 % 4]);
      INFO(to_text(numbers{d1, d2, x, y}), " gave ", to_text(got));
      const real flag = got[4].real();
      REQUIRE((flag == -1 || flag == 0 || flag == 1));
      const real h11 = flag == 0 ? 1 : got[5].real();
      const real h21 = flag == 1 ? -1 : got[6].real();
      const real h12 = flag == 1 ? 1 : got[7].real();
      const real h22 = flag == 0 ? 1 : got[8].real();
      const real squared_length = d1 * x * x + d2 * y * y;
      CHECK(near(element, h11 * x + h12 * y, got[2], std::abs(got[2])));
      CHECK(near(element, h21 * x + h22 * y, 0, std::abs(h21 * x)));
      CHECK(near(element, got[0] * got[2] * got[2], squared_length, squared_length));
      CHECK(near(element, got[0] * h11 * h11 + got[1] * h21 * h21, d1, d1));
      check_same(got, run_rotmg(cpu, element, {d1, d2, x, y}, place::host), "rotmg, beside cpu's");
    }
  }
}

BACKEND_TEST("rotg and rotmg take plain variables, and rotmg knows its special cases") {
  double a = 0;
  double b = 2;
  double c = 9;
  double s = 9;
  tv::rotg(ctx, a, b, c, s);
  check_same({a, b, c, s}, {2, 1, 0, 1}, "rotg of variables");

  double param[5] = {};
  double d1 = 2;
  double d2 = 3;
  double x1 = 4;
  tv::rotmg(ctx, d1, d2, x1, 0.0, param);
  check_same({d1, d2, x1, param[0]}, {2, 3, 4, -2}, "rotmg with nothing to zero");
  d1 = -1;
  tv::rotmg(ctx, d1, d2, x1, 1.0, param);
  check_same({d1, d2, x1, param[0], param[1], param[2], param[3], param[4]},
             {0, 0, 0, -1, 0, 0, 0, 0}, "rotmg with a negative weight");
}

BACKEND_TEST("rotm reads only the entries that its flag calls for") {
  for (const type element : float_and_double) {
    for (const place memory : all_places) {
      const auto check = [&](const numbers& param, const outcome& expected) {
        check_outcome(ctx, {mapping::rotm, element, {1}, {10}, param}, expected,
                      {.scalars = memory});
      };
      check({-1, 2, 3, 4, 5}, {{42}, {53}});
      check({0, nan, 3, 4, nan}, {{41}, {13}});
      check({1, 2, nan, nan, 5}, {{12}, {49}});
      check_outcome(ctx, {mapping::rotm, element, {inf, -0.0L}, {1, 1}, {-2, nan, nan, nan, nan}},
                    {{inf, -0.0L}, {1, 1}}, {.scalars = memory});
    }
  }
}

}  // namespace tests
