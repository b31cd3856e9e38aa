#pragma once

#include <vector>

#include <twinvec/detail/engine.hpp>

#include "elements.hpp"
#include "lanes.hpp"
#include "threads.hpp"

namespace twinvec::detail::cpu {

/// Folds whose arithmetic is on integers run as they are.
template <class Fold>
typename Fold::accumulator fold_range(const Fold& fold, const operands& data, std::int64_t begin,
                                      std::int64_t end) {
  auto total = Fold::accumulator::identity();
  for (std::int64_t i = begin; i < end; ++i) {
    visit<Fold>(data, i, [&](std::int64_t at, auto... x) { fold(total, at, x...); });
  }
  return total;
}

/// Sums [begin, end) in `Width` lanes; its length is a multiple of `Width`.
template <class Sum, int Width, class Terms>
sums<Sum, Terms::count> sum_block(const Terms& shared_terms, const operands& data,
                                  std::int64_t begin, std::int64_t end) {
  const Terms terms = shared_terms;  // A copy that no store can alias.
  lanes<Sum, Width> all[Terms::count];
  for (std::int64_t i = begin; i < end; i += Width) {
#pragma GCC ivdep
#pragma GCC unroll 4
    for (int l = 0; l < Width; ++l) {
      const lane_of_sums<lanes<Sum, Width>> lane{all, l};
      visit<Terms>(data, i + l, [&](std::int64_t, auto... x) { return terms(lane, x...); });
    }
  }
  sums<Sum, Terms::count> total;
  for (int k = 0; k < Terms::count; ++k) {
    total[k] = all[k].total(Terms::products && std::is_same_v<typename Terms::real, double>);
  }
  return total;
}

template <class Terms, class Sum>
  requires std::is_floating_point_v<typename Terms::real>
sums<Sum, Terms::count> fold_range(const summing<Terms, Sum>& fold, const operands& data,
                                   std::int64_t begin, std::int64_t end) {
  // Enough independent sums to hide the latency of an add, and few enough for 16 registers.
  constexpr int width = std::is_same_v<Sum, enclosure> ? 8 : encloses<Sum> ? 16 : 32;
  auto total = sums<Sum, Terms::count>::identity();
  if (end - begin >= 2 * std::int64_t{width} && is_contiguous<Terms>(data)) {
    const operands unit = with_unit_strides<Terms>(data);
    while (end - begin >= width) {
      const std::int64_t stop = begin + lesser((end - begin) / width, steps_per_block) * width;
      total.merge(sum_block<Sum, width>(fold.terms, unit, begin, stop));
      begin = stop;
    }
  }
  for (; begin < end; begin += steps_per_block) {
    total.merge(sum_block<Sum, 1>(fold.terms, data, begin, lesser(end, begin + steps_per_block)));
  }
  return total;
}

/// The whole fold, on up to `thread_limit` threads.
template <class Fold>
typename Fold::accumulator fold_all(const Fold& fold, const operands& data, int thread_limit) {
  const auto fold_piece = [&](std::int64_t begin, std::int64_t end) {
    return with_simd([&] { return fold_range(fold, data, begin, end); });
  };
  const int threads = threads_for(data.size, thread_limit);
  if (threads == 1) return fold_piece(0, data.size);
  std::vector<typename Fold::accumulator> totals(static_cast<std::size_t>(threads));
  in_parallel(threads, data.size, [&](int piece, std::int64_t begin, std::int64_t end) {
    totals[static_cast<std::size_t>(piece)] = fold_piece(begin, end);
  });
  for (std::size_t k = 1; k < totals.size(); ++k) totals[0].merge(totals[k]);
  return totals[0];
}

template <class Fold>
void run(engine& on, const reduce_job<Fold>& job) {
  job.to.deliver(fold_all(job.fold, job.data, on.cpu_threads));
}

}  // namespace twinvec::detail::cpu
