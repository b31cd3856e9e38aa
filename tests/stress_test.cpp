// Many threads, many contexts, no memory, and callers in an unusual state.

#include <malloc.h>

#include <atomic>
#include <cfenv>
#include <fstream>
#include <thread>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include <twinvec/twinvec.hpp>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/suite.hpp"

namespace tests {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;

/// Returns how many of the calls went wrong. Each thread has its own sizes and values.
std::size_t mixed_calls(tv::impl backend, int id, std::size_t rounds) {
  tv::context ctx{backend, tv::options{.cpu_threads = 1 + id % 2, .staging_bytes = mebibyte}};
  const std::size_t n = 100 + 601 * static_cast<std::size_t>(id);
  const auto count = static_cast<double>(n);
  tv::vector<double> x{ctx, n};
  tv::vector<double> y{ctx, n};
  tv::vector<double> result{ctx, 1};
  const tv::vector<double> hard{ctx,
                                {0x1p900, 0x1p500, 1, 0x1p-500, -0x1p900, -0x1p500, -1, count}};
  std::vector<double> host(n);
  std::size_t wrong = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    const double value = static_cast<double>(round) + id + 1;
    tv::fill(ctx, value, x);
    tv::axpby(ctx, 2, x, 0, y);
    wrong += tv::dot(ctx, x, y) != 2 * value * value * count;
    tv::sum(ctx, hard, result);
    tv::scale(ctx, result, y.subview(round % n, 1));
    wrong += tv::argmax(ctx, y) != round % n;
    tv::copy(ctx, x, host);
    wrong += tv::mean(ctx, host) != value;
  }
  return wrong;
}

void make_contexts(std::initializer_list<tv::impl> backends, std::size_t count) {
  const std::vector<float> values{1, 2, 3};
  for (std::size_t i = 0; i < count; ++i) {
    tv::context ctx{backends.begin()[i % backends.size()], tv::options{.staging_bytes = mebibyte}};
    // Now and then one also takes on staging memory and a vector.
    if (i % 25 == 0) REQUIRE(tv::dot(ctx, tv::vector{ctx, values}, values) == 14);
  }
}

std::int64_t heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

/// Pinned memory shows here, and not on the heap.
std::int64_t resident_bytes() {
  std::ifstream status{"/proc/self/statm"};
  std::int64_t pages = 0;
  status >> pages >> pages;
  return pages * 4'096;
}

/// Sets a rounding mode, and on x86 flushes subnormals too, as -ffast-math does.
class unusual_mode {
 public:
  explicit unusual_mode(int rounding) {
    std::fegetenv(&saved_);
    std::fesetround(rounding);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040U);
#endif
  }
  unusual_mode(const unusual_mode&) = delete;
  unusual_mode& operator=(const unusual_mode&) = delete;
  ~unusual_mode() { std::fesetenv(&saved_); }

  /// The mode, without the flags that record exceptions.
  static std::pair<int, unsigned> now() {
#ifdef __SSE2__
    return {std::fegetround(), _mm_getcsr() & ~0x3fU};
#else
    return {std::fegetround(), 0};
#endif
  }

 private:
  std::fenv_t saved_{};
};

}  // namespace

BACKEND_TEST("the caller's floating-point mode is left as found, and changes no result") {
  generator random{140};
  std::vector<std::pair<problem, answer>> reductions;
  std::vector<std::pair<update, outcome>> updates;
  for (const type element : float_and_double) {
    const int least = format_of(element).min_exponent;
    for (const reduction op : rounding_reductions) {
      problem tiny = random.make(op, element, 50);
      for (number& x : tiny.x) x = random.value(element, least, least + 15);
      for (const problem& task :
           {tiny, random.make(op, element, op == reduction::dot ? 70'000 : 99),
            random.tie(op, element, nudge::none)}) {
        reductions.emplace_back(task, oracle::reduce(task));
      }
    }
    for (const std::size_t n : {std::size_t{500}, scaled(70'000, 5'000)}) {
      const update task = random.make(mapping::axpy, element, n, flavour::whole_range);
      updates.emplace_back(task, oracle::apply(task));
    }
  }
  for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    const unusual_mode mode{rounding};
    const auto before = unusual_mode::now();
    // A new thread inherits the mode, and so do the workers that OpenMP then starts for it.
    std::thread{[&] {
      try {
        tv::context fresh{ctx.backend()};
        for (const auto& [task, expected] : reductions) check_answer(fresh, task, expected);
        for (const auto& [task, expected] : updates) check_outcome(fresh, task, expected);
      } catch (...) {
        FAIL_CHECK("the checks ended early");
      }
      CHECK((unusual_mode::now() == before));
    }}.join();
  }
}

GPU_TEST("the caller's current device is left as found") {
  const int original = gpu::current_device();
  const int last = gpu::device_count() - 1;
  gpu::set_device(last);
  {
    tv::context first{ctx.backend(), tv::options{.device = 0}};
    CHECK(first.device() == 0);
    tv::vector<float> x{first, {1, 2, 3}};
    tv::axpy(first, 2, std::vector<float>{1, 1, 1}, x);
    CHECK(tv::sum(first, x) == 12);
    CHECK(gpu::current_device() == last);
    CHECK(tv::context{ctx.backend()}.device() == last);
  }
  CHECK(gpu::current_device() == last);
  gpu::set_device(original);
}

TEST_SUITE_BEGIN("stress");

BACKEND_TEST("16 threads with a context each get right answers for thousands of mixed calls") {
  std::atomic<std::size_t> wrong = 0;
  std::vector<std::thread> threads(16);
  int id = 0;
  for (std::thread& thread : threads) {
    thread = std::thread{[&, mine = id++] {
      try {
        wrong += mixed_calls(ctx.backend(), mine, scaled(130, 4));
      } catch (const tv::error& error) {
        FAIL_CHECK(std::string{error.what()});
      }
    }};
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong.load() == 0);
}

TEST_CASE("10000 contexts made and destroyed leak nothing [cpu]") {
  make_contexts({tv::impl::cpu}, 50);
  const std::int64_t before = heap_bytes();
  make_contexts({tv::impl::cpu}, 10'000);
  CHECK(heap_bytes() - before < 10'000);
}

TEST_CASE("10000 GPU contexts made and destroyed leak nothing [raw and thrust]") {
  const auto backends = {tv::impl::raw, tv::impl::thrust};
  const auto device_free = [] {
    return on_card() ? static_cast<std::int64_t>(gpu::free_bytes()) : 0;
  };
  make_contexts(backends, 50);
  const std::int64_t heap = heap_bytes();
  const std::int64_t resident = resident_bytes();
  const std::int64_t free = device_free();
  make_contexts(backends, scaled(10'000, 1'000));
  // The driver keeps pools of its own, so these allow what a few contexts would hold.
  CHECK(heap_bytes() - heap < (on_card() ? 2 * mebibyte : 30'000));
  if (!on_card()) return;
  CHECK(resident_bytes() - resident < 32 * mebibyte);
  CHECK(free - device_free() <= 4 * mebibyte);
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
