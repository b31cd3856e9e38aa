#pragma once

#include <vector>

#include "folder.hpp"
#include "sweep.hpp"

namespace twinvec::detail::cpu {

/// A vector, or a row that is read as one. Its elements are those from `start` on.
struct line {
  std::int64_t row;
  std::int64_t start;
  std::int64_t size;
  double origin;
};

/// Folds elements `begin` to `end` - 1, a block at a time.
template <class Total>
Total fold_range(const folder<Total>& fold, const line& of, std::int64_t begin, std::int64_t end,
                 bool deep) {
  Total total = Total::identity();
  tile_for<Total> tile;
  for (std::int64_t first = begin; first < end; first += block_length) {
    row_list block;
    block.add(of.row, of.start + first, lesser(end - first, block_length), of.origin);
    fold.along(fold, block, deep, tile);
    if (!deep && fold.can_deepen && is_unclear(tile, 0)) fold.along(fold, block, true, tile);
    const Total part = total_at<Total>(tile, 0, first);
    first == begin ? void(total = part) : total.merge(part);
    if (!fold.writes && is_nan_throughout(total)) break;
  }
  return total;
}

template <class Total>
Total fold_line(int most_threads, const folder<Total>& fold, const line& of, bool deep) {
  const int threads = threads_for(of.size, most_threads);
  if (threads == 1) return fold_range(fold, of, 0, of.size, deep);
  std::vector<Total> totals(static_cast<std::size_t>(pieces_for(threads, of.size)));
  in_parallel(threads, of.size, [&](int piece, std::int64_t begin, std::int64_t end) {
    totals[static_cast<std::size_t>(piece)] = fold_range(fold, of, begin, end, deep);
  });
  for (std::size_t k = 1; k < totals.size(); ++k) totals[0].merge(totals[k]);
  return totals[0];
}

/// Whether a deep fold is likely to settle what a quick one has left open. A long sum that has
/// cancelled beyond its bounds, or has overflowed, is better left to the second pass.
template <class Total>
bool is_worth_deepening([[maybe_unused]] const Total& total, [[maybe_unused]] std::int64_t size) {
  if constexpr (Total::has_second_pass && sums_in<Total> == 1) {
    const enclosure x = normalized(enclose(total.part[0]));
    return size <= 8 * block_length || std::fabs(x.high) > x.rest.up - x.rest.down;
  }
  return true;
}

/// Whether a total gives all the results of a goal.
template <class Total>
bool settles(const Total& total, const goal& wanted) {
  double results[sums_in<Total>];
  std::uint64_t kept[sums_in<Total>];
  goal trial = wanted;
  trial.first = reinterpret_cast<char*>(results);
  trial.stride_bytes = sizeof(double);
  trial.kept = kept;
  for (int k = 0; wanted.adds && k < lesser(wanted.results, sums_in<Total>); ++k) {
    trial.set_bits(k, wanted.bits(k));
  }
  return total.finish(trial) == 0;
}

template <class Total>
void reduce_vector(const engine& engine, const folder<Total>& fold, const line& of,
                   const delivery& to) {
  const Total total = fold_line(engine.cpu_threads, fold, of, fold.starts_deep);
  to.deliver(total);
  if (fold.can_deepen && !fold.starts_deep && to.mailbox.words == nullptr &&
      to.control->undecided != 0 && is_worth_deepening(total, of.size)) {
    to.deliver(fold_line(engine.cpu_threads, fold, of, true));
  }
}

template <class Fold>
concept has_lanes = requires(Fold fold) { fold.terms; } || requires { typename Fold::key; };

template <class Fold>
void run(engine& engine, const reduce_job<Fold>& job) {
  if constexpr (has_lanes<Fold>) {
    const line all{0, 0, job.data.size, origin_of(about(job.fold, job.origin, job.data))};
    reduce_vector(engine, folder_of(job.fold, job.data, job.to.goal.type), all, job.to);
  } else {
    auto total = Fold::accumulator::identity();
    for (std::int64_t i = 0; i < job.data.size; ++i) {
      visit<Fold>(job.data, i, [&](std::int64_t at, auto... x) { job.fold(total, at, x...); });
    }
    job.to.deliver(total);
  }
}

}  // namespace twinvec::detail::cpu
