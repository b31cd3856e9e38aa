#pragma once

#include <twinvec/detail/engine.hpp>

#include "elements.hpp"
#include "threads.hpp"

namespace twinvec::detail::cpu {

template <bool Simd, class Op>
void map_range(const Op& shared_op, const operands_of<Op>& data, std::int64_t begin,
               std::int64_t end) {
  const Op op = shared_op;  // A copy that no store can alias.
  const auto apply = [&](std::int64_t, auto... x) { return op(x...); };
  if (!Simd || !is_contiguous(data)) {
    for (std::int64_t i = begin; i < end; ++i) visit<Op>(data, i, apply);
    return;
  }
  const auto unit = with_unit_strides(data);
  // An output is an input, or shares nothing with any.
#pragma GCC ivdep
  for (std::int64_t i = begin; i < end; ++i) visit<Op>(unit, i, apply);
}

template <class Op>
void run(engine& on, const map_job<Op>& job) {
  in_parallel(threads_for(job.data.size, on.cpu_threads), job.data.size,
              [&](int, std::int64_t begin, std::int64_t end) {
                with_simd([&](auto simd) { map_range<simd>(job.op, job.data, begin, end); });
              });
}

}  // namespace twinvec::detail::cpu
