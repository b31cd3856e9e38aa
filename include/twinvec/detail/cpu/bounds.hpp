#pragma once

#include <atomic>

#include "launch.hpp"
#include "work.hpp"

namespace twinvec::detail::cpu {

/// The quick look at indices or offsets, after which only bad ones need be sought one by one.
inline bool are_in_bounds(const engine& engine, const bounds_check& all) {
  const std::int64_t count = all.end - all.begin;
  std::atomic<bool> passed = true;
  in_parallel(threads_for(count, engine.cpu_threads), count,
              [&](int, std::int64_t begin, std::int64_t end) {
                bounds_check some{all.values, all.begin + begin, all.begin + end, all.most,
                                  all.never_fall};
                run_kernel(some);
                if (!some.passed) passed = false;
              });
  return passed;
}

}  // namespace twinvec::detail::cpu
