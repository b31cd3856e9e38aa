// Bad arguments and failing CUDA calls: each gives its own error, and the context goes on.

#include <type_traits>

#include <twinvec/twinvec.hpp>

#include "support/generator.hpp"
#include "support/refusal.hpp"

namespace tests {
namespace {

static_assert(std::is_base_of_v<std::runtime_error, tv::error> &&
              std::is_base_of_v<tv::error, tv::invalid_argument> &&
              std::is_base_of_v<tv::error, tv::unavailable> &&
              std::is_base_of_v<tv::error, tv::out_of_memory> &&
              std::is_base_of_v<tv::error, tv::overflow> &&
              std::is_base_of_v<tv::error, tv::device_error>);

using floats = tv::view<float>;

/// Memory to cut bad arguments from: `at(first, size, stride)` is a view of it.
class arena {
 public:
  explicit arena(tv::context& ctx)
      : values_{generator{40}.values(type::f32, 2'000)}, memory_{ctx, type::f32, values_} {}

  floats operator()(int first, int size, int stride = 1) const {
    return {memory_.as<float>().data() + first, size, stride};
  }

  /// Checks that nothing was written, and that the context still works.
  void check_unharmed(tv::context& ctx) const {
    check_same(memory_.read(), values_, "the arguments of refused calls");
    check_answer(ctx, {reduction::sum, type::f32, {1, 2, 3}}, 6);
  }

 private:
  numbers values_;
  operand memory_;
};

}  // namespace

BACKEND_TEST("sizes that differ are refused, with both sizes") {
  const arena at{ctx};
  const floats x = at(0, 512);
  const floats y = at(600, 511);
  const floats z = at(1'200, 512);
  check_refused("twinvec::axpy: x has 512 elements but y has 511", [&] { tv::axpy(ctx, 2, x, y); });
  check_refused("511", [&] { tv::add(ctx, x, y, z); });
  check_refused("511", [&] { tv::subtract(ctx, x, z, y); });
  check_refused("511", [&] { tv::multiply(ctx, y, x, z); });
  check_refused("511", [&] { tv::axpby(ctx, 2, x, 0, y); });
  check_refused("511", [&] { tv::copy(ctx, y, x); });
  check_refused("511", [&] { tv::swap(ctx, x, y); });
  check_refused("511", [&] { tv::rot(ctx, x, y, 0, 1); });
  check_refused("511", [&] { tv::rotm(ctx, x, y, at(1'900, 5)); });
  check_refused("511", [&] { tv::dot(ctx, x, y); });
  check_refused("511", [&] { tv::dotc(ctx, x, y); });
  check_refused("511", [&] { tv::distance(ctx, x, y); });
  check_refused("511", [&] { tv::dots(ctx, x, {z, y}); });
  check_refused("511", [&] { tv::axpy_dot(ctx, 2, x, z, y); });
  check_refused("511", [&] { tv::axpy_nrm2(ctx, 2, x, y); });
  check_refused("twinvec::dot", [&] { tv::dot(ctx, floats{}, y); });
  tv::exact_sum total;
  check_refused("511", [&] { tv::accumulate(ctx, total, x, y); });
  at.check_unharmed(ctx);
}

BACKEND_TEST("a null pointer with a size is refused") {
  const arena at{ctx};
  const floats null{nullptr, 8};
  const floats null_one{nullptr, 1};
  check_refused("twinvec::sum", [&] { tv::sum(ctx, null); });
  check_refused("twinvec::sum", [&] { tv::sum(ctx, at(0, 8), null_one); });
  check_refused("twinvec::argmax", [&] { tv::argmax(ctx, null); });
  check_refused("twinvec::dot", [&] { tv::dot(ctx, at(0, 8), null); });
  check_refused("twinvec::add", [&] { tv::add(ctx, at(0, 8), null, at(8, 8)); });
  check_refused("twinvec::fill", [&] { tv::fill(ctx, 1, null); });
  check_refused("twinvec::scale", [&] { tv::scale(ctx, null_one, at(0, 8)); });
  check_refused("twinvec::vector", [&] { const tv::vector<float> copy{ctx, null}; });
  at.check_unharmed(ctx);
}

BACKEND_TEST("an output with stride 0 is refused, unless it has one element") {
  const arena at{ctx};
  const floats x = at(0, 8);
  const floats stuck = at(100, 8, 0);
  check_refused("stride", [&] { tv::add(ctx, x, x, stuck); });
  check_refused("stride", [&] { tv::scale(ctx, 2, stuck); });
  check_refused("stride", [&] { tv::axpy(ctx, 2, x, stuck); });
  check_refused("stride", [&] { tv::fill(ctx, 2, stuck); });
  check_refused("stride", [&] { tv::copy(ctx, x, stuck); });
  check_refused("stride", [&] { tv::swap(ctx, stuck, x); });
  check_refused("stride", [&] { tv::rot(ctx, x, stuck, 0, 1); });
  check_refused("stride", [&] { tv::axpy_nrm2(ctx, 2, x, stuck); });
  check_refused("stride", [&] { tv::dots(ctx, x, {x, x}, at(100, 2, 0)); });
  at.check_unharmed(ctx);
  check_outcome(ctx, {mapping::scale, type::f32, {3}, {}, {2}}, {{6}}, {{.stride = 0}});
}

BACKEND_TEST("an output that overlaps an input in part is refused") {
  const arena at{ctx};
  const floats x = at(100, 8);
  const floats apart = at(500, 8);
  for (const floats out : {at(101, 8), at(93, 8), at(107, 8), at(107, 8, -1), at(100, 8, 2),
                           at(86, 8, 2), at(128, 8, -3)}) {
    check_refused("overlap", [&] { tv::add(ctx, x, apart, out); });
    check_refused("overlap", [&] { tv::multiply(ctx, apart, x, out); });
    check_refused("overlap", [&] { tv::axpy(ctx, 2, x, out); });
    check_refused("overlap", [&] { tv::copy(ctx, x, out); });
    check_refused("overlap", [&] { tv::swap(ctx, x, out); });
    check_refused("overlap", [&] { tv::rot(ctx, x, out, 0, 1); });
    check_refused("overlap", [&] { tv::axpy_dot(ctx, 2, apart, out, x); });
  }
  check_refused("overlap", [&] { tv::axpy(ctx, 2, at(103, 8, 0), x); });
  check_refused("twinvec::rot", [&] { tv::rot(ctx, x, x, 0, 1); });
  at.check_unharmed(ctx);
}

BACKEND_TEST("views are refused exactly when they share an element and are not the same") {
  const arena at{ctx};
  generator random{41};
  constexpr std::array strides{1, -1, 2, -2, 3, 4, -4, 6};
  for (int trial = 0; trial < 300; ++trial) {
    const int n = random.between(2, 6);
    const int first = random.between(90, 110);
    const int x_stride = random.pick(strides);
    const int y_stride = random.pick(strides);
    bool shared = false;
    for (int i = 0; i < n * n; ++i) shared |= 100 + i / n * x_stride == first + i % n * y_stride;
    if (thinned_out()) continue;
    INFO("n ", n, ", strides ", x_stride, " and ", y_stride, ", apart by ", first - 100);
    const auto call = [&] { tv::axpy(ctx, 0, at(100, n, x_stride), at(first, n, y_stride)); };
    if (shared && (first != 100 || x_stride != y_stride)) {
      check_refused("overlap", call);
    } else {
      CHECK_NOTHROW(call());
    }
  }
  at.check_unharmed(ctx);
}

BACKEND_TEST("a result or a scalar of the wrong size, or in the wrong place, is refused") {
  const arena at{ctx};
  const floats x = at(0, 8);
  const floats y = at(8, 8);
  check_refused("result", [&] { tv::sum(ctx, x, at(100, 2)); });
  check_refused("result", [&] { tv::nrm2(ctx, x, at(100, 0)); });
  check_refused("result", [&] { tv::dots(ctx, x, {x, y}, at(100, 3)); });
  check_refused("result", [&] { tv::sum(ctx, x, at(7, 1)); });
  check_refused("result", [&] { tv::dot(ctx, x, y, at(8, 1)); });
  check_refused("result", [&] { tv::axpy_nrm2(ctx, 2, x, y, at(9, 1)); });
  check_refused("twinvec::scale", [&] { tv::scale(ctx, at(100, 2), x); });
  check_refused("twinvec::axpby", [&] { tv::axpby(ctx, 1, x, at(100, 0), y); });
  check_refused("twinvec::scale", [&] { tv::scale(ctx, at(3, 1), x); });
  check_refused("twinvec::axpy", [&] { tv::axpy(ctx, at(15, 1), x, y); });
  check_refused("param", [&] { tv::rotm(ctx, x, y, at(100, 4)); });
  at.check_unharmed(ctx);
}

BACKEND_TEST("a ddof outside 0 to n - 1 is refused") {
  const arena at{ctx};
  for (const std::int64_t ddof : {std::int64_t{-1}, std::int64_t{8}, std::int64_t{1} << 40}) {
    check_refused("ddof", [&] { tv::variance(ctx, at(0, 8), ddof); });
    check_refused("ddof", [&] { tv::stddev(ctx, at(0, 8), ddof, at(100, 1)); });
  }
  at.check_unharmed(ctx);
}

TEST_SUITE_BEGIN("card");

GPU_TEST("the cpu back end refuses a GPU back end's memory") {
  const arena at{ctx};
  tv::context cpu{tv::impl::cpu};
  std::vector<float> host(8);
  check_refused("device memory", [&] { tv::sum(cpu, at(0, 8)); });
  check_refused("device memory", [&] { tv::sum(cpu, host, at(0, 1)); });
  check_refused("device memory", [&] { tv::copy(cpu, host, at(0, 8)); });
  check_refused("device memory", [&] { tv::scale(cpu, at(0, 1), host); });
  at.check_unharmed(ctx);
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("failing calls");

BACKEND_TEST("a size that cannot fit gives out_of_memory, and the context then works") {
  for (const std::size_t n : {std::size_t{1} << 55, std::size_t{1} << 62, ~std::size_t{0}}) {
    CHECK_THROWS_AS((tv::vector<double>{ctx, n}), tv::out_of_memory);
    check_answer(ctx, {reduction::sum, type::f64, {1, 2, 3}}, 6);
  }
}

GPU_TEST("a device that is not there is refused") {
  const tv::options beyond{.device = gpu::device_count()};
  CHECK_THROWS_AS((tv::context{ctx.backend(), beyond}), tv::error);
  check_answer(ctx, {reduction::sum, type::f64, {1, 2, 3}}, 6);
}

GPU_TEST("an earlier CUDA error of the caller's is not blamed on twinvec") {
  std::vector<float> values(100);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i + 1);
  const auto after_error = [](tv::context& used) -> tv::context& {
    gpu::leave_an_error();
    return used;
  };
  tv::context fresh{after_error(ctx).backend()};
  tv::vector<float> x{after_error(fresh), values};
  tv::vector<float> results{after_error(fresh), 2};
  CHECK(tv::sum(after_error(fresh), x) == 5'050);
  CHECK(tv::sum(after_error(fresh), values) == 5'050);
  CHECK(tv::argmax(after_error(fresh), x) == 99);
  tv::scale(after_error(fresh), 2, x);
  tv::sum(after_error(fresh), tv::rows(tv::matrix_view{x.data(), 2, 50}), results);
  after_error(fresh).synchronize();
  CHECK(results.to_host() == std::vector<float>{2'550, 7'550});
  fresh.set_accuracy(tv::accuracy::fast);
  CHECK(tv::dot(after_error(fresh), x, values) == 676'700);
  gpu::clear_error();
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("failing calls, on a card");

GPU_TEST("a full GPU gives out_of_memory, and the context then works") {
  const tv::vector<float> x{ctx, {1, 2, 3}};
  // CUDA loads a kernel at its first launch, which takes memory too.
  REQUIRE(tv::sum(ctx, x) == 6);
  std::vector<tv::vector<char>> ballast;
  for (std::size_t bytes = gpu::free_bytes(); bytes >= mebibyte;) {
    try {
      ballast.emplace_back(ctx, bytes);
    } catch (const tv::out_of_memory&) {
      bytes /= 2;
    }
  }
  CHECK_THROWS_AS((tv::vector<float>{ctx, 100 * mebibyte}), tv::out_of_memory);
  CHECK(tv::sum(ctx, x) == 6);

  // Staging may be refused or done without, but it may not break the context.
  const std::vector<float> host(16 * mebibyte, 1);
  try {
    CHECK(tv::sum(ctx, host) == 16 * mebibyte);
  } catch (const tv::out_of_memory&) {
    CHECK(tv::sum(ctx, x) == 6);
  }
  ballast.clear();
  CHECK(tv::sum(ctx, host) == 16 * mebibyte);
}

TEST_SUITE_END();

}  // namespace tests
