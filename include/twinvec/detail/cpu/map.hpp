#pragma once

#include "launch.hpp"
#include "work.hpp"

namespace twinvec::detail::cpu {

template <class Op>
void run(engine& engine, const map_job<Op>& job) {
  in_parallel(threads_for(job.data.size, engine.cpu_threads), job.data.size,
              [&](int, std::int64_t begin, std::int64_t end) {
                run_kernel(map_range<Op>{job.op, job.data, begin, end});
              });
}

}  // namespace twinvec::detail::cpu
