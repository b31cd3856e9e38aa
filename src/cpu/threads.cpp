#include "threads.hpp"

#include <omp.h>

#include <algorithm>

#include "core/float_mode.hpp"

namespace twinvec::detail::cpu {

int threads_for(std::int64_t elements, int limit) {
  constexpr std::int64_t least_per_thread = std::int64_t{1} << 15;  // About the cost of a wake-up.
  if (elements < 2 * least_per_thread) return 1;
  return static_cast<int>(std::min<std::int64_t>(elements / least_per_thread,
                                                 limit > 0 ? limit : omp_get_max_threads()));
}

void in_parallel(int threads, std::int64_t count,
                 function_ref<void(int, std::int64_t, std::int64_t)> work) {
  if (threads == 1) return work(0, 0, count);
  const auto start = [&](std::int64_t piece) {
    return count / threads * piece + std::min(piece, count % threads);
  };
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int piece = 0; piece < threads; ++piece) {
    const default_float_mode mode;
    work(piece, start(piece), start(piece + 1));
  }
}

}  // namespace twinvec::detail::cpu
