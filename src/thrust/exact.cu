#include <twinvec/detail/thrust/exact.cuh>

#include "core/backends.hpp"

namespace twinvec::detail::on_thrust {

namespace {

constexpr std::int64_t words_per_total = sizeof(fixed_point) / sizeof(std::int64_t);

/// Moves one word of every copy of the totals into `merged`.
struct merge_copies {
  delivery to;
  std::int64_t* copies;
  std::int64_t* merged;

  __device__ void operator()(std::int64_t k) const {
    if (!to.is_needed()) return;
    constexpr std::int64_t copy_words = engine::totals_per_copy * words_per_total;
    const bool is_flags = k % words_per_total == fixed_point::digit_count;
    std::int64_t total = 0;
    for (int copy = 0; copy < engine::total_copies; ++copy) {
      const std::int64_t word = copies[copy * copy_words + k];
      total = is_flags ? total | word : total + word;
    }
    for (int copy = 0; copy < engine::total_copies; ++copy) copies[copy * copy_words + k] = 0;
    merged[k] = total;
  }
};

struct deliver_merged {
  static constexpr int threads = 128;
  delivery to;
  fixed_point* totals;
  int count;

  __device__ void operator()(std::int64_t thread) const {
    if (to.is_needed()) to.deliver_exact(totals, count, static_cast<int>(thread), threads);
  }
};

}  // namespace

void deliver_totals(const engine& on, const delivery& to, int count) {
  for_each_index(on, count * words_per_total,
                 merge_copies{to, reinterpret_cast<std::int64_t*>(on.totals),
                              static_cast<std::int64_t*>(on.scratch)});
  for_each_index(on, deliver_merged::threads,
                 deliver_merged{to, static_cast<fixed_point*>(on.scratch), count});
}

const table<exact_jobs>& jobs(exact_jobs) {
  static const table<exact_jobs> all{[](engine& on, const auto& job) { run(on, job); }};
  return all;
}

}  // namespace twinvec::detail::on_thrust
