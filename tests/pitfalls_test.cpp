// Small inputs of the kinds on which users report wrong answers from other libraries.

#include <algorithm>
#include <cmath>

#include <twinvec/twinvec.hpp>

#include "support/generator.hpp"
#include "support/suite.hpp"

namespace tests {

using enum reduction;

BACKEND_TEST("order does not change a sum") {
  for (const type element : float_and_double) {
    const real large = power_of_two(format_of(element).precision);
    const numbers terms{large, 1, 1, -large};
    std::array order{0, 1, 2, 3};
    do {
      numbers x;
      for (const int i : order) x.push_back(terms[i]);
      check_answer(ctx, {sum, element, x}, 2);
      check_answer(ctx, {mean, element, x}, 0.5L);
    } while (std::next_permutation(order.begin(), order.end()));
  }
}

BACKEND_TEST("the address does not change a sum") {
  for (const type element : float_and_double) {
    const real large = power_of_two(format_of(element).precision);
    const numbers x{large, -1, 1, -1, 1};
    for (std::size_t offset = 0; offset < 64; ++offset) {
      check_answer(ctx, {asum, element, x}, large + 4, {{.offset = offset}});
      check_answer(ctx, {dot, element, x, {1, -1, 1, -1, 1}}, large + 4,
                   {{.offset = offset}, {.offset = offset / 2}});
    }
  }
}

BACKEND_TEST("products are not rounded one by one") {
  check_answer(ctx, {dot, type::f32, {4'097, 4'096}, {4'097, -4'098}}, 1);
  for (const type element : all_types) {
    const real k = power_of_two(format_of(element).precision - 2);
    check_answer(ctx, {dot, element, {k + 1, k}, {k + 1, -k - 2}}, 1);
    if (!is_complex(element)) continue;
    check_answer(ctx, {dot, element, {{k + 1, k}}, {{k + 1, k + 2}}},
                 number{1, representable(element, 2 * (k + 1) * (k + 1)).real()});
  }
}

BACKEND_TEST("a wider accumulator does not round twice") {
  check_answer(ctx, {sum, type::f32, {1, 0x1p-24L, 0x1p-80L}}, 1 + 0x1p-23L);
  for (const int far : {54, 65, 107, 114, 130}) {
    const real tiny = power_of_two(-far);
    check_answer(ctx, {sum, type::bf16, {1, 0x1p-24L, tiny}}, 1 + 0x1p-23L);
    check_answer(ctx, {sum, type::f32, {1, 0x3p-24L, -tiny}}, 1 + 0x1p-23L);
    check_answer(ctx, {sum, type::f64, {1, 0x1p-53L, tiny}}, 1 + 0x1p-52L);
  }
}

BACKEND_TEST("an integer sum does not wrap") {
  check_answer(ctx, {sum, type::i32, numbers(4, 0x1p30L)}, 4'294'967'296);
  check_answer(ctx, {asum, type::i32, numbers(4, -0x1p30L)}, 4'294'967'296);
  check_answer(ctx, {dot, type::i32, numbers(4, 0x1p30L), numbers(4, -0x1p30L)}, -0x1p62L);
  check_answer(ctx, {sum, type::i64, numbers(4, 0x1p62L)}, std::nullopt);
}

BACKEND_TEST("squares neither overflow nor underflow") {
  const std::pair<type, int> scales[] = {
      {type::f32, 70},  {type::f32, -80},  {type::f64, 600},  {type::f64, -600},
      {type::f32, 125}, {type::f32, -149}, {type::f64, 1021}, {type::f64, -1074},
      {type::f16, 13},  {type::f16, -24},  {type::bf16, 125}, {type::bf16, -133},
      {type::c32, -80}, {type::c64, 600},
  };
  for (const auto& [element, k] : scales) {
    const real unit = power_of_two(k);
    const numbers x =
        is_complex(element) ? numbers{{3 * unit, 4 * unit}, 0} : numbers{3 * unit, 4 * unit};
    check_answer(ctx, {nrm2, element, x}, 5 * unit);
    check_answer(ctx, {distance, element, {0, 0}, x}, 5 * unit);
    if (!is_complex(element)) check_answer(ctx, {stddev, element, {-3 * unit, 3 * unit}}, 3 * unit);
  }
}

BACKEND_TEST("scaling by zero does not hide NaN") {
  const numbers x{nan, inf, -2, 3};
  for (const type element : real_types) {
    for (const placement& where : {placement{}, placement{.scalars = place::device}}) {
      check_outcome(ctx, {mapping::scale, element, x, {}, {0}}, {{nan, nan, -0.0L, 0}}, where);
      check_outcome(ctx, {mapping::axpy, element, x, {1, 1, 1, 1}, {0}}, {x, {nan, nan, 1, 1}},
                    where);
    }
  }
  check_outcome(ctx, {mapping::scale_parts, type::c32, {{inf, -2}}, {}, {0}}, {{{nan, -0.0L}}});
}

BACKEND_TEST("an operand that is not read does not leak NaN") {
  for (const type element : all_types) {
    if (is_integer(element)) continue;
    for (const placement& where : {placement{}, placement{.scalars = place::device}}) {
      for (const real b : {0.0L, -0.0L}) {
        check_outcome(ctx, {mapping::axpby, element, {1, 2}, {nan, inf}, {2, b}}, {{1, 2}, {2, 4}},
                      where);
      }
      check_outcome(ctx, {mapping::fill, element, {nan, inf}, {}, {3}}, {{3, 3}}, where);
    }
    check_outcome(ctx, {mapping::copy, element, {1, 2}, {nan, inf}}, {{1, 2}, {1, 2}});
  }
}

BACKEND_TEST("neither NaN's place, nor infinities, nor ties change an index") {
  for (const type element : all_types) {
    check_answer(ctx, {iamax, element, {3, -9, 9}}, 1);
    if (!is_integer(element)) check_answer(ctx, {iamax, element, {inf, 4, nan, nan}}, 2);
    if (!is_complex(element)) check_answer(ctx, {argmax, element, {1, 7, 7, 2}}, 1);
    if (is_integer(element) || is_complex(element)) continue;
    check_answer(ctx, {argmax, element, {-inf, -inf}}, 0);
    check_answer(ctx, {min, element, {inf, inf}}, inf);
  }
}

BACKEND_TEST("a negative stride reads backwards, and stride 0 repeats one element") {
  const tv::vector<float> x{ctx, {1, 2, 3}};
  CHECK(tv::dot(ctx, tv::view{x.data() + 2, 3, -1}, std::vector<float>{4, 5, 6}) == 28);
  CHECK(tv::nrm2(ctx, tv::view{x.data() + 2, 4, 0}) == 6);
  CHECK(tv::argmax(ctx, tv::view{x.data() + 2, 3, -1}) == 0);
  CHECK(tv::variance(ctx, tv::view{x.data(), 4, 0}) == 0);
}

BACKEND_TEST("half does not overflow, or stop growing, on the way") {
  check_answer(ctx, {sum, type::f16, {40'000, 40'000, -40'000}}, 40'000);
  for (const type element : {type::f16, type::bf16}) {
    check_answer(ctx, {sum, element, numbers(3'000, 1)}, 3'000);
    check_answer(ctx, {mean, element, numbers(3'000, 32'768)}, 32'768);
    check_answer(ctx, {dot, element, {32'768, 256}, {32'768, 256}}, 0x1p30L + 0x1p16L);
  }
}

}  // namespace tests
