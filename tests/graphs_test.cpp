#include <twinvec/twinvec.hpp>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/refusal.hpp"

namespace tests {

TEST_SUITE_BEGIN("card");

GPU_TEST("a context's first call can be captured, and a replay reads the data anew") {
  const problem task{reduction::dot, type::f32, {1, 2, 3}, {4, 5, 6}};
  operand x{ctx, type::f32, task.x};
  const operand y{ctx, type::f32, task.y};
  const operand result = operand::blank(ctx, type::f32, 1);
  const auto replay = gpu::capture(ctx.stream(), [&] { reduce(ctx, task, x, y, result); });
  replay();
  check_same(result.read(), {32}, "the first replay");
  x.assign({1, 1, 1});
  replay();
  check_same(result.read(), {15}, "the second replay");
}

GPU_TEST("every reduction replays correctly as its data turns from easy to hard and back") {
  generator random{130};
  for (const reduction op : all_reductions) {
    for (const type element : all_types) {
      if (!supports(op, element) || thinned_out()) continue;
      const std::size_t n = random.one_in(2) ? 300 : 6'001;
      problem task = random.make(op, element, n);
      operand x{ctx, element, task.x};
      operand y{ctx, element, task.y};
      const operand result = operand::blank(ctx, result_type(op, element), 1);
      const auto replay = gpu::capture(ctx.stream(), [&] { reduce(ctx, task, x, y, result); });
      for (const flavour kind :
           {flavour::ordinary, flavour::cancelling, flavour::special, flavour::ordinary}) {
        const std::int64_t ddof = task.ddof;
        task = random.make(op, element, n, kind);
        task.ddof = ddof;
        x.assign(task.x);
        y.assign(task.y);
        replay();
        if (const answer expected = oracle::reduce(task)) {
          check_same(result.read(), {*expected}, to_text(task));
        } else {
          CHECK_THROWS_AS(ctx.synchronize(), tv::overflow);
        }
      }
    }
  }
}

GPU_TEST("a replay takes the second pass only when its data needs it") {
  generator random{131};
  const problem hard = random.ill_conditioned(reduction::sum, type::f64, 5'000, 400);
  const problem easy = random.make(reduction::sum, type::f64, hard.x.size());
  operand x{ctx, type::f64, easy.x};
  const operand result = operand::blank(ctx, type::f64, 1);
  const auto replay = gpu::capture(ctx.stream(), [&] { reduce(ctx, easy, x, x, result); });
  std::uint64_t passes = 0;
  for (const problem* task : {&easy, &hard, &hard, &easy}) {
    x.assign(task->x);
    replay();
    check_same(result.read(), {oracle::reduce(*task).value_or(nan)}, to_text(*task));
    passes += task == &hard ? 1 : 0;
    CHECK(ctx.second_passes() == passes);
  }
}

GPU_TEST("a graph chains updates, scalars, fused calls, rows and accumulate") {
  tv::vector<double> x{ctx, {3, 4, 0, 0}};
  tv::vector<double> y{ctx, 4};
  tv::vector<double> out{ctx, 8};
  const tv::vector<int> offsets{ctx, {0, 1, 4}};
  tv::vector<tv::exact_sum> total{ctx, 1};
  const auto replay = gpu::capture(ctx.stream(), [&] {
    tv::fill(ctx, 1, y);
    tv::nrm2(ctx, x, out.subview(0, 1));
    tv::axpy_dot(ctx, out.subview(0, 1), x, y, x, out.subview(1, 1));
    tv::dots(ctx, x, {x, y}, out.subview(2, 2));
    tv::sum(ctx, tv::rows(tv::matrix_view{y.data(), 2, 2}), out.subview(4, 2));
    tv::sum(ctx, tv::segments(y, offsets), out.subview(6, 2));
    tv::accumulate(ctx, total, y);
    tv::scale(ctx, 2, x);
  });
  CHECK(out.to_host() == std::vector<double>(8));
  replay();
  CHECK(out.to_host() == std::vector<double>{5, 132, 25, 132, 37, 2, 16, 23});
  replay();
  CHECK(out.to_host() == std::vector<double>{10, 1'014, 100, 1'014, 142, 2, 61, 83});
  CHECK(total.to_host()[0].round<double>() == 39 + 144);
}

GPU_TEST("a fast reduction can be captured too, and pinned memory is used in place") {
  ctx.set_accuracy(tv::accuracy::fast);
  operand x{ctx, type::f32, numbers(9'000, 1), {place::pinned}};
  const operand result = operand::blank(ctx, type::f32, 1, {place::pinned});
  const auto replay = gpu::capture(
      ctx.stream(), [&] { tv::dot(ctx, x.as<float>(), x.as<float>(), result.as<float>()); });
  x.assign(numbers(9'000, 2));
  replay();
  check_same(result.read(), {36'000}, "the replay");
}

GPU_TEST("whatever would wait is refused during a capture, and the capture survives") {
  const tv::vector<float> x{ctx, {1, 2, 3}};
  tv::vector<float> result{ctx, 1};
  std::vector<float> host(3);
  tv::exact_sum total;
  const auto replay = gpu::capture(ctx.stream(), [&] {
    check_refused("capture", [&] { tv::sum(ctx, x); });
    check_refused("capture", [&] { tv::argmax(ctx, x); });
    check_refused("capture", [&] { tv::dots(ctx, x, {x}); });
    check_refused("capture", [&] { tv::accumulate(ctx, total, x); });
    check_refused("capture", [&] { tv::sum(ctx, host, result); });
    check_refused("capture", [&] { tv::copy(ctx, x, host); });
    check_refused("capture", [&] { tv::scale(ctx, tv::view{host.data(), 1}, result); });
    check_refused("capture", [&] { static_cast<void>(x.to_host()); });
    check_refused("capture", [&] { const tv::vector<float> made{ctx, 3}; });
    check_refused("capture", [&] { ctx.synchronize(); });
    tv::sum(ctx, x, result);
  });
  replay();
  CHECK(result.to_host() == std::vector<float>{6});
}

TEST_SUITE_END();

}  // namespace tests
