#pragma once

#include <mutex>

#include <twinvec/detail/engine.hpp>
#include <twinvec/detail/ops/limbs.hpp>

#include "elements.hpp"
#include "threads.hpp"

namespace twinvec::detail::cpu {

template <class Terms>
void run(engine& on, const exact_job<Terms>& job) {
  using window = window_for<Terms>;
  if (!job.to.is_needed()) return;
  fixed_point totals[Terms::count]{};
  std::mutex adding;
  in_parallel(threads_for(job.data.size, on.cpu_threads), job.data.size,
              [&](int, std::int64_t begin, std::int64_t end) {
                const auto data = job.data;  // A copy that no limb can alias.
                for (int k = 0; k < Terms::count; ++k) {
                  std::int64_t storage[window::count];
                  limbs<window> own{storage, 1};
                  const one_of_sums<limbs<window>> sums{own, k};
                  for (std::int64_t i = begin; i < end; ++i) {
                    own.make_room(Terms::most_per_element);
                    visit<Terms>(data, i, [&](std::int64_t, auto... x) { job.terms(sums, x...); });
                  }
                  const std::scoped_lock lock{adding};
                  add_limbs(totals[k], own);
                }
              });
  job.to.deliver_exact(totals, Terms::count);
}

}  // namespace twinvec::detail::cpu
