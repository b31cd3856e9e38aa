// The data on which anything short of an exact sum goes wrong.

#include <algorithm>
#include <cmath>

#include <twinvec/twinvec.hpp>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/suite.hpp"

namespace tests {
namespace {

real exact_value(const problem& task) { return oracle::reduce(task).value_or(nan).real(); }

/// What a first pass would give if it took its two doubles for the exact sum.
real sum_with_no_bound(const problem& task) {
  double high = 0;
  double low = 0;
  for (const number term : task.x) {
    const auto x = static_cast<double>(term.real());
    const double sum = high + x;
    const double taken = sum - high;
    low += (high - (sum - taken)) + (x - taken);
    high = sum;
  }
  return representable(task.element, high + low).real();
}

/// How many of the two forms of the reduction took the second pass.
std::uint64_t second_passes_of(tv::context& ctx, const problem& task, const placement& where = {}) {
  const std::uint64_t before = ctx.second_passes();
  check_reduction(ctx, task, where);
  return ctx.second_passes() - before;
}

}  // namespace

BACKEND_TEST("sums and dots are exact at condition numbers up to 1e300") {
  generator random{20};
  for (const type element : float_and_double) {
    const int top = element == type::f32 ? 124 : 1'004;
    for (const reduction op : {reduction::sum, reduction::dot}) {
      for (int exponent = top; exponent > 8; exponent -= exponent > 160 ? 47 : 5) {
        const problem task = random.ill_conditioned(op, element, 4 + random.size(4'000), exponent);
        REQUIRE(std::abs(exact_value(task)) < 200);  // The large terms do cancel.
        ctx.set_threads_per_block(random.pick(block_sizes));
        check_reduction(ctx, task, {{.offset = random.below(4)}});
      }
    }
  }
}

BACKEND_TEST("ties go to even, and one far smaller term breaks them") {
  for (std::uint64_t seed = 0; seed < scaled(40, 6); ++seed) {
    for (const type element : float_and_double) {
      for (const reduction op : rounding_reductions) {
        const problem below = generator{seed}.tie(op, element, nudge::below);
        const problem tie = generator{seed}.tie(op, element, nudge::none);
        const problem above = generator{seed}.tie(op, element, nudge::above);
        // The three straddle a midpoint, or they would prove nothing.
        REQUIRE(exact_value(below) != exact_value(above));
        const real even = exact_value(tie);
        const int last_place = std::ilogb(even) + 1 - format_of(element).precision;
        REQUIRE(std::fmod(even, power_of_two(last_place + 1)) == 0);
        ctx.set_threads_per_block(block_sizes[seed % block_sizes.size()]);
        for (const problem* task : {&below, &tie, &above}) check_reduction(ctx, *task);
      }
    }
  }
}

BACKEND_TEST("each part of a complex sum breaks its own tie") {
  generator random{21};
  for (const type element : {type::c32, type::c64}) {
    for (std::size_t trial = 0; trial < 12; ++trial) {
      const numbers parts = random.tie(reduction::sum, part_type(element), nudge::above).x;
      problem task = random.make(reduction::sum, element, parts.size());
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const real easy = task.x[i].real();
        task.x[i] = trial % 2 == 0 ? number{parts[i].real(), easy} : number{easy, parts[i].real()};
      }
      check_reduction(ctx, task);
      check_reduction(ctx, {reduction::dotc, element, task.x, numbers(parts.size(), {0, 2})});
    }
  }
}

BACKEND_TEST("results are right in every window of the exponent range") {
  generator random{22};
  for (const type element : {type::f32, type::f64, type::bf16}) {
    const format& limits = format_of(element);
    const int step = (limits.max_exponent - limits.min_exponent) / static_cast<int>(scaled(90, 20));
    for (int low = limits.min_exponent; low < limits.max_exponent + step; low += step) {
      const int high = std::min(low + step, limits.max_exponent - 1);
      for (const reduction op : rounding_reductions) {
        problem task = random.make(op, element, 2 + random.below(40));
        for (number& x : task.x) x = random.value(element, std::min(low, high), high);
        for (number& y : task.y) y = random.value(element, std::min(low, high), high);
        check_reduction(ctx, task);
      }
    }
  }
}

BACKEND_TEST("only the final value can overflow or underflow") {
  using enum reduction;
  for (const type element : float_and_double) {
    const format& limits = format_of(element);
    const real half_step = power_of_two(limits.max_exponent - limits.precision - 1);
    const real most = power_of_two(limits.max_exponent) - 2 * half_step;
    const real least = power_of_two(limits.min_exponent);
    check_answer(ctx, {sum, element, {most, most, most, -most, -most}}, most);
    check_answer(ctx, {sum, element, {most, half_step}}, inf);
    check_answer(ctx, {sum, element, {most, half_step, -least}}, most);
    check_answer(ctx, {sum, element, {most, most, -inf}}, -inf);
    check_answer(ctx, {sum, element, {most, least, -most}}, least);
    check_answer(ctx, {dot, element, {most, 3, most}, {most, 5, -most}}, 15);
    check_answer(ctx, {dot, element, {least}, {0.5L}}, 0);
    check_answer(ctx, {dot, element, {least, least}, {0.5L, least}}, least);
    check_answer(ctx, {dot, element, {3 * least, least}, {0.5L, -least}}, least);
    check_answer(ctx, {dot, element, numbers(4'096, least), numbers(4'096, 0x1p-10L)}, 4 * least);
    check_answer(ctx, {nrm2, element, {most, least}}, most);
    check_answer(ctx, {nrm2, element, {most, most}}, inf);
    check_answer(ctx, {nrm2, element, {least, least, least}}, 2 * least);
    check_answer(ctx, {distance, element, {most, least}, {most, 0}}, least);
    check_answer(ctx, {distance, element, {most}, {-most}}, inf);
    check_answer(ctx, {mean, element, {most, most, most}}, most);
    check_answer(ctx, {mean, element, {3 * least, 0}}, 2 * least);
    check_answer(ctx, {variance, element, {most, most}}, 0);
    check_answer(ctx, {variance, element, {most, -most}}, inf);
    check_answer(ctx, {stddev, element, {most, -most}}, most);
    check_answer(ctx, {stddev, element, {least, -least}}, least);
  }
}

BACKEND_TEST("ordinary data is settled by the first pass") {
  keep_every_check();
  generator random{23};
  for (const type element : float_and_double) {
    for (const reduction op : rounding_reductions) {
      if (small_scale() && op != reduction::dot) continue;
      const problem task = random.make(op, element, 5'003);
      CHECK_MESSAGE(second_passes_of(ctx, task) == 0, to_text(task));
    }
  }
}

BACKEND_TEST("a tie that two doubles cannot see broken takes the second pass") {
  keep_every_check();
  // The kernel that cpu has for short contiguous vectors sees further.
  const placement where{{.stride = ctx.backend() == tv::impl::cpu ? 2 : 1}};
  for (const type element : float_and_double) {
    for (const reduction op : rounding_reductions) {
      if (small_scale() && op != reduction::stddev) continue;
      // The first pass may settle a nudge towards the even side, or be exact in a lucky order.
      std::uint64_t passes = 0;
      for (std::uint64_t seed = 0; seed < 4 && passes == 0; ++seed) {
        passes += second_passes_of(ctx, generator{seed}.tie(op, element, nudge::above), where);
        passes += second_passes_of(ctx, generator{seed}.tie(op, element, nudge::below), where);
      }
      CHECK_MESSAGE(passes > 0, name_of(op), " of ", name_of(element));
    }
  }
}

BACKEND_TEST("a mean that cancels to zero is +0, even if a quotient on the way underflows") {
  constexpr double least = 0x1p-1074;
  for (const double sign : {1.0, -1.0}) {
    const tv::vector<double> x{ctx, {1, sign * least, -1, 0, -sign * least, 0}};
    tv::vector<double> of_row{ctx, 1};
    tv::mean(ctx, tv::rows(tv::matrix_view{x.data(), 1, x.size()}), of_row);
    check_same({tv::mean(ctx, x), of_row.to_host()[0]}, {0.0, 0.0}, "the mean");
  }
}

BACKEND_TEST("products that are all zero need no second pass") {
  const tv::vector<double> zeros{ctx, 1'003};
  const tv::vector ones{ctx, std::vector<double>(zeros.size(), 1)};
  const std::uint64_t passes = ctx.second_passes();
  check_same({tv::dot(ctx, zeros, ones), tv::nrm2(ctx, zeros), tv::distance(ctx, ones, ones)},
             {0.0, 0.0, 0.0}, "the results");
  CHECK(ctx.second_passes() == passes);
}

BACKEND_TEST("what the first pass loses is never taken for zero") {
  keep_every_check();
  generator random{25};
  for (const type element : float_and_double) {
    for (std::size_t trial = 0; trial < (small_scale() ? 1 : 6); ++trial) {
      // Nothing overflows or underflows here, so only the error bound can call for a second pass.
      const int exponent = element == type::f32 ? 120 : 400;
      problem task = random.ill_conditioned(reduction::sum, element, 2'000, exponent);
      REQUIRE(sum_with_no_bound(task) != exact_value(task));
      ctx.set_threads_per_block(block_sizes[trial % block_sizes.size()]);
      CHECK(second_passes_of(ctx, task) == 2);
      task.op = reduction::mean;
      CHECK(second_passes_of(ctx, task) == 2);
      task.op = reduction::dot;
      task.y = numbers(task.x.size(), 0.75L);
      CHECK(second_passes_of(ctx, task) == 2);
    }
  }
}

}  // namespace tests
