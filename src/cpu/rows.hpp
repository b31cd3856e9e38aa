#pragma once

#include "exact.hpp"
#include "ops/rows.hpp"
#include "reduce.hpp"

namespace twinvec::detail::cpu {

/// Calls work(row, thread limit) for each row: threads share many rows, or each of a few.
inline void for_each_row(const engine& on, const row_set& rows,
                         function_ref<void(std::int64_t, int)> work) {
  const int threads = threads_for(rows.count * (rows.typical_size() + 1), on.cpu_threads);
  const bool many = rows.count >= threads;
  in_parallel(many ? threads : 1, rows.count, [&](int, std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) work(row, many ? 1 : threads);
  });
}

template <class Fold>
void run(engine& on, const rows_job<Fold>& job) {
  for_each_row(on, job.rows, [&](std::int64_t row, int threads) {
    const operands data = job.rows.template row<Fold>(row);
    job.to.deliver(fold_all(job.fold, data, threads), row, data.size);
  });
}

template <class Terms>
void run(engine& on, const exact_rows_job<Terms>& job) {
  if (job.to.status->undecided == 0) return;
  for_each_row(on, job.rows, [&](std::int64_t row, int threads) {
    if (!job.to.is_undecided(row)) return;
    const operands data = job.rows.template row<Terms>(row);
    fixed_point totals[Terms::count]{};
    add_exactly(job.terms, data, threads, totals);
    finish_exact(job.to.of(row, data.size), totals);
    __atomic_fetch_add(&job.to.status->second_passes, 1, __ATOMIC_RELAXED);
  });
}

}  // namespace twinvec::detail::cpu
