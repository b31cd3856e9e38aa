#include "support/batches.hpp"
#include "support/generator.hpp"
#include "support/suite.hpp"

namespace tests {

using enum reduction;

BACKEND_TEST("an index is that of the first of the ties, wherever they lie") {
  generator random{60};
  for (std::size_t trial = 0; trial < scaled(120, 60); ++trial) {
    const type element = random.pick(all_types);
    const reduction op =
        is_complex(element) ? iamax : random.pick(std::array{argmin, argmax, iamax});
    const std::size_t n = random.size(scaled(100'000, 20'000));
    problem task{op, element, numbers(n, 1)};
    const std::size_t first = random.below(n);
    const real winner = op == argmin ? -7 : 7;
    for (int i = 0; i < 20; ++i) {
      task.x[first + random.below(n - first)] = op == iamax ? -7 : winner;
    }
    task.x[first] = winner;
    ctx.set_threads_per_block(random.pick(block_sizes));
    placement where = random.anywhere(true);
    if (where.x.stride == 0) where.x.stride = -1;
    check_answer(ctx, task, static_cast<real>(first), where);
  }
}

BACKEND_TEST("the first NaN wins, whatever its sign and place") {
  generator random{61};
  for (const type element : real_types) {
    for (const std::size_t first : {0, 1, 7, 32, 1'023, 4'998}) {
      numbers x = random.values(element, 5'000);
      x[first / 2] = inf;
      x[first / 3] = -inf;
      x[first] = random.one_in(2) ? nan : -nan;
      x.back() = random.one_in(2) ? nan : -nan;
      for (const reduction op : {min, max}) check_answer(ctx, {op, element, x}, nan);
      for (const reduction op : {argmin, argmax, iamax}) {
        check_answer(ctx, {op, element, x}, static_cast<real>(first));
      }
    }
  }
  check_answer(ctx, {iamax, type::c32, {{inf, 1}, {1, nan}, {nan, 1}}}, 1);
}

BACKEND_TEST("min and max put -0 below +0, and iamax takes them for equal") {
  for (const type element : real_types) {
    for (const numbers& x : {numbers{0, -0.0L, 0}, numbers{-0.0L, 0, -0.0L}}) {
      const real plus_at = same_bits(x[0], 0) ? 0 : 1;
      check_answer(ctx, {min, element, x}, -0.0L);
      check_answer(ctx, {max, element, x}, 0);
      check_answer(ctx, {argmin, element, x}, plus_at == 0 ? 1 : 0);
      check_answer(ctx, {argmax, element, x}, plus_at);
      check_answer(ctx, {iamax, element, x}, 0);
    }
  }
}

BACKEND_TEST(
    "a vector of one repeated value has it for its extreme, even at the ends of the range") {
  for (const type element : all_types) {
    if (is_complex(element)) continue;
    for (const number value : edge_values(element)) {
      const numbers x(70, value);
      for (const reduction op : {min, max}) check_answer(ctx, {op, element, x}, value);
      for (const reduction op : {argmin, argmax, iamax}) check_answer(ctx, {op, element, x}, 0);
      check_batch(ctx, {{argmax, element, x}, {argmax, element, x}}, packing::rows);
    }
  }
}

BACKEND_TEST(
    "integers are compared in all their bits, and the most negative is the largest in size") {
  for (const type element : {type::i32, type::i64}) {
    const real top = power_of_two(format_of(element).max_exponent);
    const numbers x{top - 2, top - 1, 1 - top, -top};
    check_answer(ctx, {argmax, element, x}, 1);
    check_answer(ctx, {argmin, element, x}, 3);
    check_answer(ctx, {iamax, element, x}, 3);
  }
}

BACKEND_TEST("complex iamax compares |re| + |im|, rounded once") {
  for (const type element : {type::c32, type::c64}) {
    check_answer(ctx, {iamax, element, {{5, 0}, {-3, 3}, {0, -6}}}, 1);
    const real lost = power_of_two(-format_of(element).precision - 1);
    check_answer(ctx, {iamax, element, {{1, 0}, {1, lost}}}, 0);
  }
}

}  // namespace tests
