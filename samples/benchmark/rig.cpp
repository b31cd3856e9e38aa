#include "rig.hpp"

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>
#include <thread>

namespace benchmark {

void wait_until_threads_sleep() {
  constexpr std::chrono::milliseconds nap{10};
  constexpr int most_naps = 50;
  constexpr std::clock_t idle = CLOCKS_PER_SEC / 1000;  // A tenth of a nap on one thread.
  for (int naps = 0; naps < most_naps; ++naps) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(nap);
    if (std::clock() - before < idle) return;
  }
}

std::string name_of(const tv::context& ctx) {
  return std::string{"tv::"} + tv::to_string(ctx.backend()) +
         (ctx.accuracy() == tv::accuracy::fast ? " fast" : "");
}

rig::rig(harness& runner, allocation (*allocate)(std::size_t bytes))
    : runner_{&runner},
      pitch_{runner.chosen().length<std::complex<double>>() * sizeof(std::complex<double>) +
             2 * margin},
      memory_{allocate(3 * pitch_ + 2 * margin)} {}

std::vector<tv::context*> rig::contexts(modes wanted) {
  std::vector<tv::context*> admitted;
  for (tv::context& ctx : contexts_) {
    if (wanted == modes::exact
            ? ctx.accuracy() == tv::accuracy::exact
            : runner_->chosen().accuracies.admits(tv::to_string(ctx.accuracy()))) {
      admitted.push_back(&ctx);
    }
  }
  return admitted;
}

void rig::add_contexts(tv::impl backend, tv::options settings) {
  if (!runner_->chosen().backends.admits(tv::to_string(backend))) return;
  for (const tv::accuracy mode : {tv::accuracy::exact, tv::accuracy::fast}) {
    settings.accuracy = mode;
    contexts_.emplace_back(backend, settings);
  }
}

allocation allocate_on_host(std::size_t bytes) {
  const std::size_t pages = (bytes + rig::margin - 1) / rig::margin;
  void* memory = std::aligned_alloc(rig::margin, pages * rig::margin);
  if (memory == nullptr) throw std::bad_alloc{};
  return {static_cast<std::byte*>(memory), [](void* pointer) { std::free(pointer); }};
}

host_rig::host_rig(harness& runner) : rig{runner, allocate_on_host} { add_contexts(tv::impl::cpu); }

void host_rig::copy(void* target, const void* source, std::size_t bytes) {
  std::memcpy(target, source, bytes);
}

void host_rig::set_bytes(void* target, int value, std::size_t bytes) {
  std::memset(target, value, bytes);
}

void host_rig::fill_parts(part_pointer first, std::size_t count, const recipe& data) {
  std::visit(
      [&]<class T>(T* parts) {
#pragma omp parallel for schedule(static) firstprivate(data, count)
        for (std::size_t i = 0; i < count; ++i) parts[i] = element<T>(data, i, count);
      },
      first);
}

schedule host_rig::schedule_for(std::size_t bytes) {
  if (bytes < short_call_bytes) return {.clock = host_clock, .rounds = 7, .calls = 20};
  const auto after_a_rest = [](const action& call, int calls) {
    wait_until_threads_sleep();
    call();
    return host_clock(call, calls);
  };
  return {.clock = after_a_rest, .rounds = 5, .calls = 2};
}

}  // namespace benchmark
