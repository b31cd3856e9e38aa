#include <twinvec/fused.hpp>
#include <twinvec/vector.hpp>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/suite.hpp"

namespace tests {
namespace {

enum class fusion { dot_with_z, dot_with_y, norm };

template <class F>
void with_float_or_double(type element, F f) {
  element == type::f32 ? f(float{}) : f(double{});
}

void check_dots(tv::context& ctx, type element, const numbers& x_values,
                const std::vector<numbers>& y_values, const placement& where) {
  INFO(y_values.size(), " dots of ", to_text(x_values), "; ", to_text(ctx, where));
  const numbers seen = seen_through(where.x, x_values);
  const operand x{ctx, element, seen, where.x};
  std::vector<operand> ys;
  numbers expected;
  for (const numbers& values : y_values) {
    // The vectors of one call need not lie alike.
    const layout lies = ys.size() % 3 == 2 ? where.x : where.y;
    const problem task{reduction::dot, element, seen, seen_through(lies, values)};
    ys.emplace_back(ctx, element, task.y, lies);
    expected.push_back(oracle::reduce(task).value_or(nan));
  }
  const operand result = operand::blank(ctx, element, ys.size(), where.z);
  with_float_or_double(element, [&]<class T>(T) {
    std::vector<tv::view<T>> views(ys.size());
    for (std::size_t k = 0; k < ys.size(); ++k) views[k] = ys[k].as<T>();
    const std::vector<T> returned = tv::dots(ctx, x.as<T>(), views);
    check_same(numbers(returned.begin(), returned.end()), expected, "the form that waits");
    tv::dots(ctx, x.as<T>(), views, result.as<T>());
  });
  check_same(result.read(), expected, "the form with a result in memory");
}

/// `step` is an axpy. z lies as x does.
void check_fused(tv::context& ctx, fusion kind, update step, numbers z_values, placement where) {
  if (where.y.stride == 0) where.y.stride = 1;
  step.x = seen_through(where.x, step.x);
  z_values = seen_through(where.x, z_values);
  const numbers new_y = oracle::apply(step).y;
  const problem task{kind == fusion::norm ? reduction::nrm2 : reduction::dot, step.element, new_y,
                     kind == fusion::dot_with_z ? z_values : new_y};
  const number expected = oracle::reduce(task).value_or(nan);
  INFO("axpy, then ", to_text(task), "; ", to_text(ctx, where));

  const operand a{ctx, step.element, {step.scalars[0]}, {where.scalars.value_or(place::device)}};
  const operand x{ctx, step.element, step.x, where.x};
  operand y{ctx, step.element, step.y, where.y};
  const operand z = kind == fusion::dot_with_z ? operand{ctx, step.element, z_values, where.x} : y;
  const operand result = operand::blank(ctx, step.element, 1, where.z);
  with_float_or_double(step.element, [&]<class T>(T) {
    const auto value = static_cast<T>(step.scalars[0].real());
    const T returned = kind == fusion::norm
                           ? tv::axpy_nrm2(ctx, value, x.as<T>(), y.as<T>())
                           : tv::axpy_dot(ctx, value, x.as<T>(), y.as<T>(), z.as<T>());
    check_same({returned}, {expected}, "the form that waits");
    check_same(y.read(), new_y, "y after the form that waits");
    y.assign(step.y);
    if (kind == fusion::norm) {
      tv::axpy_nrm2(ctx, a.as<T>(), x.as<T>(), y.as<T>(), result.as<T>());
    } else {
      tv::axpy_dot(ctx, a.as<T>(), x.as<T>(), y.as<T>(), z.as<T>(), result.as<T>());
    }
  });
  check_same(result.read(), {expected}, "the form with a result in memory");
  check_same(y.read(), new_y, "y after the form with a result in memory");
  check_same(x.read(), step.x, "x");
}

}  // namespace

BACKEND_TEST("any number of fused dots has the bits of the separate dots, easy or hard") {
  generator random{90};
  for (const type element : float_and_double) {
    for (const std::size_t count : {0, 1, 2, 3, 4, 5, 7, 8, 9, 17}) {
      if (small_scale() && count != 2 && count != 9) continue;
      for (std::size_t trial = 0; trial < (small_scale() ? 1 : scaled(6, 2)); ++trial) {
        const std::size_t n = trial == 0 ? 2'003 : random.size(scaled(10'000, 3'000));
        const problem hard = random.make(reduction::dot, element, n, flavour::cancelling);
        // Every third dot cancels, one meets an infinity, and the rest are easy.
        std::vector<numbers> ys(count, hard.y);
        for (std::size_t k = 0; k < count; ++k) {
          if (k % 3 != 1) {
            ys[k] = random.values(element, n, k == 6 ? flavour::special : flavour::ordinary);
          }
        }
        ctx.set_threads_per_block(trial == 0 ? 0 : random.pick(block_sizes));
        const numbers x = trial % 4 != 3 ? hard.x : random.values(element, n);
        check_dots(ctx, element, x, ys,
                   trial == 0 ? placement{} : random.anywhere(random.one_in(2)));
      }
    }
  }
}

BACKEND_TEST("dots takes a braced list, x itself among them, and empty vectors") {
  const tv::vector<double> x{ctx, {1, 2, 3}};
  const tv::vector<double> y{ctx, {4, 5, 6}};
  CHECK(tv::dots(ctx, x, {y, x, tv::view{y.data() + 2, 3, -1}}) == std::vector<double>{32, 14, 28});
  check_dots(ctx, type::f32, {}, {{}, {}}, {});
}

BACKEND_TEST("axpy fused with a dot or a norm has the bits of the separate calls") {
  generator random{91};
  for (const type element : float_and_double) {
    for (const fusion kind : {fusion::dot_with_z, fusion::dot_with_y, fusion::norm}) {
      for (std::size_t trial = 0; trial < (small_scale() ? 0 : scaled(24, 12)); ++trial) {
        const std::size_t n = trial == 0 ? 0 : random.size(scaled(20'000, 5'000));
        const update step = random.make(mapping::axpy, element, n, all_flavours[trial % 4]);
        const numbers z = random.values(element, n);
        ctx.set_threads_per_block(random.pick(block_sizes));
        check_fused(ctx, kind, step, z, random.anywhere(trial % 3 == 0));
      }
      // An infinity takes the data through both passes.
      ctx.set_threads_per_block(0);
      const update step = random.make(mapping::axpy, element, 9'001, flavour::special);
      check_fused(ctx, kind, step, random.values(element, 9'001), {});
    }
  }
}

BACKEND_TEST("a fused call that takes the second pass still updates y once") {
  generator random{92};
  for (const type element : float_and_double) {
    for (const place memory : {place::device, place::host}) {
      for (const reduction op : {reduction::dot, reduction::nrm2}) {
        if (thinned_out()) continue;
        problem hard = op == reduction::dot ? random.ill_conditioned(op, element, 500, 120)
                                            : random.tie(op, element, nudge::above);
        random.scatter(hard, 3'000);
        // -y + 2 y is y again, and a second update would triple it.
        update step{mapping::axpy, element, hard.x, hard.x, {2}};
        for (number& y : step.y) y = -y.real();
        check_fused(ctx, op == reduction::dot ? fusion::dot_with_z : fusion::norm, step, hard.y,
                    {{memory}, {memory}});
      }
    }
  }
  CHECK(ctx.second_passes() > 0);
}

BACKEND_TEST("fast fused calls on small whole numbers miss no element") {
  ctx.set_accuracy(tv::accuracy::fast);
  generator random{93};
  const auto digits = [&] {
    numbers values(5'003);
    for (number& value : values) value = random.between(1, 9);
    return values;
  };
  for (const type element : float_and_double) {
    for (std::size_t trial = 0; trial < (small_scale() ? 1 : 3); ++trial) {
      const placement where = trial == 0 ? placement{} : random.anywhere(true);
      for (const std::size_t count : {3, 8}) {
        std::vector<numbers> ys(count);
        for (numbers& y : ys) y = digits();
        check_dots(ctx, element, digits(), ys, where);
      }
      for (const fusion kind : {fusion::dot_with_z, fusion::dot_with_y, fusion::norm}) {
        check_fused(ctx, kind, {mapping::axpy, element, digits(), digits(), {2}}, digits(), where);
      }
    }
  }
}

}  // namespace tests
