#pragma once

#include <mutex>

#include <twinvec/detail/engine.hpp>
#include <twinvec/detail/ops/limbs.hpp>

#include "elements.hpp"
#include "threads.hpp"

namespace twinvec::detail::cpu {

/// Adds every term to `totals`, which has one for each sum, on up to `thread_limit` threads.
template <class Terms>
void add_exactly(const Terms& terms, const operands& data, int thread_limit, fixed_point* totals) {
  using window = window_for<Terms>;
  std::mutex adding;
  in_parallel(threads_for(data.size, thread_limit), data.size,
              [&](int, std::int64_t begin, std::int64_t end) {
                for (int k = 0; k < Terms::count; ++k) {
                  std::int64_t storage[window::count];
                  limbs<window> own{storage, 1};
                  const one_of_sums<limbs<window>> sums{own, k};
                  for (std::int64_t i = begin; i < end; ++i) {
                    own.make_room(Terms::most_per_element);
                    visit<Terms>(data, i, [&](std::int64_t, auto... x) { terms(sums, x...); });
                  }
                  const std::scoped_lock lock{adding};
                  add_limbs(totals[k], own);
                }
              });
}

template <class Terms>
void run(engine& on, const exact_job<Terms>& job) {
  if (!job.to.is_needed()) return;
  fixed_point totals[Terms::count]{};
  add_exactly(job.terms, job.data, on.cpu_threads, totals);
  job.to.deliver_exact(totals, Terms::count);
}

}  // namespace twinvec::detail::cpu
