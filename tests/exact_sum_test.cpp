#include <cstring>

#include <twinvec/exact_sum.hpp>
#include <twinvec/vector.hpp>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/suite.hpp"

namespace tests {
namespace {

/// Adds elements `first` to `last - 1` of the task's terms.
void feed(tv::context& ctx, tv::view<tv::exact_sum> total, const problem& task, std::size_t first,
          std::size_t last, const placement& where = {}) {
  const auto piece = [&](const numbers& all, layout lies) {
    if (lies.stride == 0) lies.stride = 1;
    const numbers part = all.empty() ? all : numbers(all.data() + first, all.data() + last);
    return operand{ctx, task.element, part, lies};
  };
  const operand x = piece(task.x, where.x);
  const operand y = piece(task.y, where.y);
  with_type(task.element, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T> || sizeof(T) == 2) {
      if (task.op == reduction::dot) return tv::accumulate(ctx, total, x.as<T>(), y.as<T>());
      tv::accumulate(ctx, total, x.as<T>());
    }
  });
}

void check_total(const tv::exact_sum& total, problem task) {
  const std::string what = to_text(task);
  task.element = type::f32;
  check_same({total.round<float>()}, {oracle::reduce(task).value_or(nan)}, "as float, " + what);
  task.element = type::f64;
  check_same({total.round<double>()}, {oracle::reduce(task).value_or(nan)}, "as double, " + what);
}

}  // namespace

TEST_CASE("an exact_sum takes terms one at a time, and other sums" * doctest::test_suite("host")) {
  generator random{80};
  for (int trial = 0; trial < 300; ++trial) {
    const problem task =
        trial % 2 == 0 ? random.tie(reduction::sum, random.pick(float_and_double),
                                    static_cast<nudge>(trial % 3))
                       : random.make(reduction::sum, type::f64, trial, random.pick(all_flavours));
    tv::exact_sum halves[2];
    for (const number x : task.x) halves[random.below(2)] += static_cast<double>(x.real());
    check_total(halves[0] + halves[1], task);
  }
}

TEST_CASE("an exact_sum of zero bytes is empty, and keeps the rule for -0" *
          doctest::test_suite("host")) {
  const unsigned char zeros[sizeof(tv::exact_sum)] = {};
  tv::exact_sum total;
  total += 5;
  std::memcpy(&total, zeros, sizeof total);
  check_same({total.round<double>()}, {0}, "no terms");
  total += -0.0;
  total += tv::exact_sum{};
  check_same({total.round<double>()}, {-0.0L}, "only -0");
  total += 0.0;
  check_same({total.round<double>()}, {0}, "both zeros");
}

TEST_CASE("an exact_sum holds 2^63 terms" * doctest::test_suite("host")) {
  for (const double term : {0x1.fffffffffffffp+900, -0x1.fffffffffffffp-1000, 0x1p-1074}) {
    tv::exact_sum total;
    total += term;
    for (int doubling = 0; doubling < 63; ++doubling) total += total;
    check_same({total.round<double>()}, {term * 0x1p63}, "a sum added to itself");
  }
}

BACKEND_TEST("accumulate is exact for every type, into host and device memory") {
  generator random{81};
  for (const type element : real_types) {
    for (const reduction op : {reduction::sum, reduction::dot}) {
      for (const flavour kind : all_flavours) {
        if (small_scale() && kind != flavour::cancelling) continue;
        const problem task = random.make(op, element, 1'001, kind);
        tv::exact_sum on_host;
        feed(ctx, {&on_host, 1}, task, 0, 1'001);
        check_total(on_host, task);
        tv::vector<tv::exact_sum> on_device{ctx, 1};
        feed(ctx, on_device, task, 0, 1'001, {{.stride = -2}});
        check_total(on_device.to_host()[0], task);
      }
    }
  }
}

BACKEND_TEST("data fed in any pieces and any order gives the same bits") {
  generator random{82};
  for (std::size_t trial = 0; trial < scaled(40, 12); ++trial) {
    if (thinned_out()) continue;
    const reduction op = random.one_in(2) ? reduction::sum : reduction::dot;
    const type element = trial % 2 == 0 ? random.pick(float_and_double) : random.pick(real_types);
    const problem task = trial % 2 == 0
                             ? random.tie(op, element, nudge::above)
                             : random.make(op, element, 9'000, random.pick(all_flavours));
    tv::exact_sum on_host;
    tv::vector<tv::exact_sum> on_device{ctx, 2};
    for (std::size_t last = task.x.size(); last > 0;) {
      const std::size_t first = random.below(last + 1);
      const std::array<tv::view<tv::exact_sum>, 3> totals{
          {{&on_host, 1}, on_device.subview(0, 1), on_device.subview(1, 1)}};
      ctx.set_threads_per_block(random.pick(block_sizes));
      const tv::view<tv::exact_sum> total = random.pick(totals);
      feed(ctx, total, task, first, last, random.anywhere(true));
      last = first;
    }
    for (const tv::exact_sum& part : on_device.to_host()) on_host += part;
    check_total(on_host, task);
  }
}

BACKEND_TEST("accumulate holds products beyond the range of a double until they cancel") {
  tv::exact_sum total;
  const std::vector<double> x{0x1p1023, 0x1p-1074, 3};
  tv::accumulate(ctx, total, x, x);
  check_same({total.round<double>()}, {inf}, "a sum that is too large");
  tv::accumulate(ctx, total, x, std::vector<double>{-0x1p1023, 0, 0x1p-50});
  total += -0x1p-49;
  // 9 + 2^-50 is a midpoint, and 2^-2148 is all that breaks the tie.
  check_same({total.round<double>()}, {9 + 0x1p-49L}, "the sum after cancelling");
  CHECK(ctx.second_passes() == 0);
}

}  // namespace tests
