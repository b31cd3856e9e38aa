#pragma once

#include <array>
#include <mutex>

#include "../loop/sums.hpp"
#include "launch.hpp"
#include "work.hpp"

namespace twinvec::detail::cpu {

template <class Terms>
using exact_totals = std::array<fixed_point, Terms::count>;

template <class Terms>
exact_totals<Terms> add_range(const Terms& terms, const operands_of<Terms>& data,
                              std::int64_t begin, std::int64_t end) {
  exact_totals<Terms> totals{};
  run_kernel(exact_range<Terms>{terms, data, begin, end, totals.data()});
  return totals;
}

template <std::size_t Count>
void add_totals(std::array<fixed_point, Count>& totals,
                const std::array<fixed_point, Count>& others) {
  for (std::size_t k = 0; k < Count; ++k) add_total(totals[k], others[k]);
}

template <class Terms>
exact_totals<Terms> add_exactly(const engine& engine, const terms_on<Terms>& work) {
  const int threads = threads_for(work.data.size, engine.cpu_threads);
  if (threads == 1) return add_range(work.terms, work.data, 0, work.data.size);
  exact_totals<Terms> totals{};
  std::mutex adding;
  in_parallel(threads, work.data.size, [&](int, std::int64_t begin, std::int64_t end) {
    const exact_totals<Terms> own = add_range(work.terms, work.data, begin, end);
    const std::scoped_lock lock{adding};
    add_totals(totals, own);
  });
  return totals;
}

template <class Fold>
void run(engine& engine, const exact_job<Fold>& job) {
  const unsigned wanted = job.wanted != 0 ? job.wanted : job.to.control->undecided;
  for (int round = 0; round < rounds_of<Fold>; ++round) {
    if (!is_wanted(wanted, round, rounds_of<Fold>)) continue;
    auto totals = add_exactly(engine, round_of(job.fold, job.data, round));
    for_round(job.to, round, rounds_of<Fold>)
        .deliver_exact(totals.data(), plain_terms<Fold>::count);
  }
}

}  // namespace twinvec::detail::cpu
