// Choosing a back end, and the options of a context.

#include <cmath>
#include <cstdlib>
#include <utility>

#include <twinvec/twinvec.hpp>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/refusal.hpp"

namespace tests {
namespace {

/// Sets TWINVEC_IMPL for a while; empty means unset.
class impl_variable {
 public:
  impl_variable() : before_{value()} {}
  impl_variable(const impl_variable&) = delete;
  impl_variable& operator=(const impl_variable&) = delete;
  ~impl_variable() { set(before_); }

  void set(const std::string& text) const {
    text.empty() ? unsetenv(name) : setenv(name, text.c_str(), 1);
  }

 private:
  static constexpr const char* name = "TWINVEC_IMPL";
  static std::string value() {
    const char* found = std::getenv(name);
    return found != nullptr ? found : "";
  }
  std::string before_;
};

/// n u times the sum of the terms' sizes; for norms and means, carried through.
real fast_bound(problem task, real exact) {
  const auto n = static_cast<real>(task.x.size());
  const real unit = power_of_two(-format_of(task.element).precision);
  if (task.op == reduction::nrm2 || task.op == reduction::distance) return (n + 3) * unit * exact;
  for (number& x : task.x) x = std::abs(x.real());
  for (number& y : task.y) y = std::abs(y.real());
  return (n + 1) * unit * oracle::reduce(task).value_or(nan).real();
}

}  // namespace

TEST_CASE("names of back ends and accuracies are read and written" * doctest::test_suite("host")) {
  for (const tv::impl backend : {tv::impl::raw, tv::impl::thrust, tv::impl::cpu}) {
    CHECK((tv::parse_impl(tv::to_string(backend)) == backend));
  }
  CHECK((tv::parse_impl("thrust") == tv::impl::thrust));
  CHECK((tv::parse_accuracy("fast") == tv::accuracy::fast));
  CHECK((tv::parse_accuracy(tv::to_string(tv::accuracy::exact)) == tv::accuracy::exact));
  check_refused("foo", [] { tv::parse_impl("foo"); });
  check_refused("cpu", [] { tv::parse_impl(""); });
  check_refused("exact", [] { tv::parse_accuracy("sloppy"); });
}

TEST_CASE("the default is raw where it works, else cpu, and a missing GPU comes with a remedy") {
  const impl_variable variable;
  variable.set("");
  CHECK(tv::available(tv::impl::cpu));
  CHECK(tv::available(tv::impl::thrust) == tv::available(tv::impl::raw));
  if (tv::available(tv::impl::raw)) {
    CHECK((tv::context{}.backend() == tv::impl::raw));
  } else {
    CHECK((tv::context{}.backend() == tv::impl::cpu));
    CHECK_THROWS_WITH_AS(tv::context{tv::impl::raw}, doctest::Contains("cpu"), tv::unavailable);
    variable.set("thrust");
    CHECK_THROWS_AS(tv::context{}, tv::unavailable);
  }
  variable.set("foo");
  check_refused("foo", [] { const tv::context named; });
}

BACKEND_TEST("TWINVEC_IMPL chooses the back end, and a context describes itself") {
  const impl_variable variable;
  variable.set(tv::to_string(ctx.backend()));
  CHECK((tv::context{}.backend() == ctx.backend()));
  const bool cpu = ctx.backend() == tv::impl::cpu;
  CHECK((ctx.device() == -1) == cpu);
  CHECK((ctx.stream() == nullptr) == cpu);
  CHECK(!ctx.device_name().empty());
  CHECK((ctx.accuracy() == tv::accuracy::exact));
  CHECK(ctx.threads_per_block() == 0);
  CHECK(ctx.second_passes() == 0);
}

BACKEND_TEST("bad options are refused") {
  for (const tv::options& bad :
       {tv::options{.threads_per_block = 1'025}, tv::options{.threads_per_block = -1},
        tv::options{.cpu_threads = -1}, tv::options{.staging_bytes = 100}}) {
    check_refused("twinvec", [&] { const tv::context refused{ctx.backend(), bad}; });
  }
  ctx.set_threads_per_block(33);
  check_refused("1024", [&] { ctx.set_threads_per_block(2'000); });
  CHECK(ctx.threads_per_block() == 33);
}

BACKEND_TEST("a context moves, and the one left behind refuses work") {
  const tv::vector<float> x{ctx, {1, 2}};
  tv::context other = std::move(ctx);
  CHECK(tv::sum(other, x) == 3);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  check_refused("moved", [&] { tv::sum(ctx, x); });
  ctx = std::move(other);
  CHECK(tv::sum(ctx, x) == 3);
}

TEST_CASE("a block size that the user sets gives one element a thread [raw]") {
  tv::context ctx{tv::impl::raw, tv::options{.threads_per_block = 1'000}};
  tv::vector<float> x{ctx, 3'500};
  tv::fill(ctx, 1, x);
  CHECK(ctx.last_launch().blocks == 4);
  CHECK(ctx.last_launch().threads == 1'000);
  ctx.set_threads_per_block(33);
  CHECK(tv::sum(ctx, x.subview(0, 64)) == 64);
  CHECK(ctx.last_launch().blocks == 2);
  CHECK(ctx.last_launch().threads == 33);
}

TEST_CASE("the number of host threads does not change the bits [cpu]") {
  generator random{120};
  for (const reduction op : {reduction::dot, reduction::stddev, reduction::argmax}) {
    for (const flavour kind : {flavour::ordinary, flavour::cancelling}) {
      const problem task = random.make(op, type::f64, 150'007, kind);
      const answer expected = oracle::reduce(task);
      for (const int threads : {1, 3, 7}) {
        tv::context ctx{tv::impl::cpu, tv::options{.cpu_threads = threads}};
        check_answer(ctx, task, expected);
      }
    }
  }
}

TEST_CASE("raw and thrust use each other's vectors, and agree with cpu [raw and thrust]") {
  tv::context raw{tv::impl::raw};
  tv::context thrust{tv::impl::thrust};
  tv::context cpu{tv::impl::cpu};
  std::vector<float> values(scaled(1'000'003, 20'003));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<float>(i));
  tv::vector<float> x{raw, values};
  tv::vector<float> y{thrust, values};
  tv::axpy(thrust, 0.3F, y, x);
  thrust.synchronize();
  tv::axpy(raw, 0.3F, values, y);
  CHECK(x.to_host() == y.to_host());
  const float expected = tv::dot(cpu, x.to_host(), y.to_host());
  check_same({tv::dot(raw, x, y), tv::dot(thrust, x, y)}, {expected, expected}, "raw and thrust");
}

GPU_TEST("work goes to the caller's stream") {
  const tv::stream_handle stream = gpu::make_stream();
  {
    tv::context borrowed{ctx.backend(), stream};
    CHECK((borrowed.stream() == stream));
    tv::vector<float> x{borrowed, scaled(10'000'000, 10'000)};
    const operand result = operand::blank(borrowed, type::f32, 1);
    tv::fill(borrowed, 1, x);
    tv::sum(borrowed, x, result.as<float>());
    gpu::synchronize(stream);
    check_same(result.read(), {static_cast<real>(x.size())}, "the sum");
    tv::fill(borrowed, 2, x);
    CHECK(x.to_host().back() == 2);
  }
  CHECK_NOTHROW(gpu::destroy(stream));
}

BACKEND_TEST("fast reductions stay within their bound, and repeat their bits") {
  ctx.set_accuracy(tv::accuracy::fast);
  generator random{121};
  for (const type element : float_and_double) {
    for (const reduction op : rounding_reductions) {
      if (op == reduction::variance || op == reduction::stddev) continue;
      for (std::size_t trial = 0; trial < (small_scale() ? 1 : scaled(10, 4)); ++trial) {
        problem task = random.make(op, element, trial == 0 ? 9'001 : random.size(20'000));
        placement where = trial == 0 ? placement{} : random.anywhere(true);
        if (where.x.stride == 0 || where.y.stride == 0) where.x.stride = where.y.stride = -1;
        ctx.set_threads_per_block(trial == 0 ? 0 : random.pick(block_sizes));
        INFO(to_text(task), "; ", to_text(ctx, where));
        const operand x{ctx, element, task.x, where.x};
        const operand y{ctx, element, task.y, where.y};
        const operand result = operand::blank(ctx, element, 1, where.z);
        const real exact = oracle::reduce(task).value_or(nan).real();
        const real bound = fast_bound(task, exact);
        const number first = reduce(ctx, task, x, y);
        CHECK(std::abs(first.real() - exact) <= bound);
        reduce(ctx, task, x, y, result);
        CHECK(std::abs(result.read()[0].real() - exact) <= bound);
        if (!small_scale()) check_same({reduce(ctx, task, x, y)}, {first}, "a second run");
      }
    }
  }
  CHECK(ctx.second_passes() == 0);
}

BACKEND_TEST("fast sums of small whole numbers miss no element") {
  ctx.set_accuracy(tv::accuracy::fast);
  generator random{122};
  for (std::size_t trial = 0; trial < 60; ++trial) {
    const reduction op = random.pick(std::array{reduction::sum, reduction::dot, reduction::asum});
    const type element = random.pick(float_and_double);
    problem task = random.make(op, element, trial == 0 ? 0 : random.size(scaled(100'000, 20'000)));
    for (number& x : task.x) x = random.between(1, 9);
    for (number& y : task.y) y = random.between(1, 9);
    ctx.set_threads_per_block(random.pick(block_sizes));
    check_reduction(ctx, task, random.anywhere(true));
  }
}

BACKEND_TEST("what has no fast form stays exact in a fast context") {
  tv::context fast{ctx.backend(), tv::options{.accuracy = tv::accuracy::fast}};
  generator random{123};
  check_reduction(fast, random.tie(reduction::variance, type::f32, nudge::above));
  check_reduction(fast, random.tie(reduction::stddev, type::f64, nudge::below));
  check_reduction(fast, random.make(reduction::wide_sum, type::f32, 999, flavour::cancelling));
  for (const type element : {type::c32, type::bf16, type::i64}) {
    check_reduction(fast, random.make(reduction::sum, element, 999, flavour::cancelling));
  }
}

}  // namespace tests
