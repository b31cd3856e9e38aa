// Many threads, and many contexts.

#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <thread>

#include <twinvec/twinvec.hpp>

#include "support/gpu.hpp"
#include "support/suite.hpp"

namespace tests {
namespace {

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
  std::int64_t mapped_pages = 0;
  std::int64_t resident_pages = 0;
  status >> mapped_pages >> resident_pages;
  REQUIRE(resident_pages > 0);
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace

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

}  // namespace tests
