// What is special about 16-bit floats, integers and wide results.

#include <cmath>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/suite.hpp"

namespace tests {
namespace {

/// Reads 16 bits by the definition of the format.
real value_of_bits(type element, unsigned bits) {
  const format& limits = format_of(element);
  const unsigned hidden = 1U << (limits.precision - 1);
  const unsigned fraction = bits % hidden;
  const int field = static_cast<int>((bits & 0x7fffU) / hidden);
  real magnitude = fraction == 0 ? inf : nan;
  if (field == 0) {
    magnitude = fraction * power_of_two(limits.min_exponent);
  } else if (field < 2 * limits.max_exponent - 1) {
    magnitude = (hidden + fraction) * power_of_two(limits.min_exponent + field - 1);
  }
  return bits < 0x8000U ? magnitude : -magnitude;
}

numbers every_value(type element) {
  numbers values;
  for (unsigned bits = 0; bits <= 0xffffU; ++bits) {
    values.emplace_back(value_of_bits(element, bits));
  }
  return values;
}

template <class T>
void check_conversions(type element) {
  numbers widened;
  numbers narrowed;
  numbers expected;
  const auto narrow = [&](double x) {
    narrowed.emplace_back(value_of_bits(element, T{x}.bits()));
    expected.emplace_back(oracle::fma(element, x, 1, -0.0L));
  };
  for (unsigned bits = 0; bits <= 0xffffU; ++bits) {
    widened.emplace_back(static_cast<float>(T::from_bits(static_cast<std::uint16_t>(bits))));
    const auto value = static_cast<double>(value_of_bits(element, bits));
    narrow(value);
    if (!std::isfinite(value)) continue;
    const auto next = static_cast<double>(value_of_bits(element, bits + 1));
    const double beyond = std::copysign(std::ldexp(1, format_of(element).max_exponent), value);
    const double midpoint = (value + (std::isinf(next) ? beyond : next)) / 2;
    for (const double x : {std::nextafter(midpoint, 0), midpoint, std::nextafter(midpoint, next)}) {
      narrow(x);
    }
  }
  for (int exponent = -1'074; exponent < 1'024; ++exponent) narrow(std::ldexp(-1, exponent));
  check_same(widened, every_value(element), "conversions to float");
  check_same(narrowed, expected, "conversions from double");
}

}  // namespace

TEST_CASE("half converts every value exactly, and rounds to even around every midpoint" *
          doctest::test_suite("host")) {
  check_conversions<tv::half>(type::f16);
}

TEST_CASE("bfloat16 converts every value exactly, and rounds to even around every midpoint" *
          doctest::test_suite("host")) {
  check_conversions<tv::bfloat16>(type::bf16);
}

BACKEND_TEST("the back end reads and rounds every 16-bit value correctly") {
  generator random{70};
  for (const type element : {type::f16, type::bf16}) {
    const numbers all = every_value(element);
    // Times 1.5 every other product is a tie; the next factors miss those ties narrowly.
    for (const real a : {1.5L, 0x1.800002p0L, 0x1.7ffffep-3L}) {
      check_update(ctx, {mapping::scale, element, all, {}, {a}});
    }
    problem shuffled{reduction::sum, element, all};
    random.shuffle(shuffled);
    check_update(ctx, {mapping::add, element, all, shuffled.x});
    std::erase_if(shuffled.x, [](number x) { return !std::isfinite(x.real()); });
    check_answer(ctx, shuffled, 0);
    check_reduction(ctx, {reduction::wide_dot, element, shuffled.x, shuffled.x});
  }
}

BACKEND_TEST("a wide sum of floats is rounded to double, once") {
  using enum reduction;
  const numbers x{1, 0x1p-53L, 0x1p-140L};
  check_answer(ctx, {wide_sum, type::f32, x}, 1 + 0x1p-52L);
  check_answer(ctx, {wide_sum, type::bf16, {1, 0x1p-53L, -0x1p-130L}}, 1);
  check_answer(ctx, {wide_dot, type::f32, x, {1, 1, 0x1p-140L}}, 1 + 0x1p-52L);
  check_answer(ctx, {wide_sum, type::f32, {0x1p127L, 0x1p127L}}, 0x1p128L);
  check_answer(ctx, {wide_dot, type::f32, {0x1p-149L}, {0x1p-149L}}, 0x1p-298L);
  check_answer(ctx, {wide_sum, type::c32, {{1, 1}, {0x1p-40L, -0x1p-40L}}},
               number{1 + 0x1p-40L, 1 - 0x1p-40L});
}

BACKEND_TEST("integer sums and dots are exact up to the ends of 64 bits") {
  using enum reduction;
  const real top = power_of_two(63);
  const real top32 = power_of_two(31);
  check_answer(ctx, {sum, type::i64, {top - 2, 1}}, top - 1);
  check_answer(ctx, {sum, type::i64, {1 - top, -1}}, -top);
  check_answer(ctx, {sum, type::i64, {top - 1, top - 1, top - 1, -top, -top, -top}}, -3);
  check_answer(ctx, {sum, type::i32, numbers(5'000, -top32)}, -5'000 * top32);
  check_answer(ctx, {asum, type::i32, {-top32, -top32}}, 2 * top32);
  check_answer(ctx, {dot, type::i32, {-top32, -top32}, {top32 - 1, top32 - 1}}, 2 * top32 - top);
  check_answer(ctx, {dot, type::i64, {-top, -top, -top, 3}, {-top, top - 1, 1, 5}}, 15);
}

BACKEND_TEST("an integer result past 64 bits is an overflow error, and the context goes on") {
  using enum reduction;
  const real top = power_of_two(63);
  const real top32 = power_of_two(31);
  const problem too_large[] = {
      {sum, type::i64, {top - 1, 1}},
      {sum, type::i64, {-top, -1}},
      {sum, type::i64, numbers(4'096, top / 2)},
      {asum, type::i64, {-top}},
      {dot, type::i32, {-top32, -top32}, {-top32, -top32}},
      {dot, type::i64, {2 * top32}, {2 * top32}},
      // 2^128, which 128 bits would take for 0.
      {dot, type::i64, numbers(4, -top), numbers(4, -top)},
  };
  for (const problem& task : too_large) {
    for (const place memory : {place::device, place::host}) {
      check_answer(ctx, task, std::nullopt, {{memory}, {memory}, {memory}});
    }
    check_answer(ctx, {sum, type::i64, {1, 2}}, 3);
  }
}

}  // namespace tests
