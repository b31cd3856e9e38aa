#pragma once
// On a CPU a row is a vector: each goes to the functions that reduce.cpp and exact.cpp compile.

#include "core/backends.hpp"
#include "threads.hpp"

namespace twinvec::detail::cpu {

/// Calls work(engine, row) for each row: threads share many rows, or each of a few.
inline void for_each_row(const engine& machine, const row_set& rows,
                         function_ref<void(engine&, std::int64_t)> work) {
  const int threads = threads_for(rows.count * (rows.typical_size() + 1), machine.cpu_threads);
  const bool many = rows.count >= threads;
  in_parallel(many ? threads : 1, rows.count, [&](int, std::int64_t begin, std::int64_t end) {
    engine own = machine;
    if (many) own.cpu_threads = 1;
    for (std::int64_t row = begin; row < end; ++row) work(own, row);
  });
}

template <class Fold>
void run(engine& machine, const rows_job<Fold>& job) {
  const entry<reduce_job<Fold>>& reduce = jobs(reduce_jobs{});
  for_each_row(machine, job.rows, [&](engine& own, std::int64_t row) {
    const auto data = job.rows.template row<Fold>(row);
    const goal aim = job.to.of(row, data.size);
    control outcome{};
    reduce.run(own, {job.fold, data, {aim, {}, &outcome, &outcome.undecided}});
    if (outcome.undecided != 0) job.to.template fail<typename Fold::accumulator>(aim);
  });
}

template <class Terms>
void run(engine& machine, const exact_rows_job<Terms>& job) {
  if (job.to.status->undecided == 0) return;
  const entry<exact_job<Terms>>& exact = jobs(exact_jobs{});
  for_each_row(machine, job.rows, [&](engine& own, std::int64_t row) {
    if (!job.to.is_undecided(row)) return;
    const auto data = job.rows.template row<Terms>(row);
    exact.run(own, {job.terms, data, {job.to.of(row, data.size), {}}});
    __atomic_fetch_add(&job.to.status->second_passes, 1, __ATOMIC_RELAXED);
  });
}

}  // namespace twinvec::detail::cpu
