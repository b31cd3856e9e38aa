#pragma once
// Rows and segments. Lanes run along each, and the merging and rounding runs across several.

#include <algorithm>
#include <numeric>

#include "../loop/entries.hpp"
#include "columns.hpp"
#include "reduce.hpp"
#include "results.hpp"
#include "shares.hpp"

namespace twinvec::detail::cpu {

template <class Total>
class row_reduction {
 public:
  explicit row_reduction(const batch<Total>& all) : all_{all}, fold_{all.fold} {}

  void run(const engine& engine) const {
    const auto whole = [&](std::int64_t first, std::int64_t last) { reduce_whole(first, last); };
    const auto part = [&](const row_piece& piece) {
      return fold_range(fold_, line_of(piece.row), piece.begin, piece.end, fold_.starts_deep);
    };
    const auto merge = [](Total& total, const Total& other) { total.merge(other); };
    const auto finish = [&](std::int64_t row, Total& total) {
      deliver_long(engine.cpu_threads, row, total);
    };
    for_each_share<Total>(engine, all_.rows, whole, part, merge, finish);
  }

 private:
  [[nodiscard]] line line_of(std::int64_t row) const {
    const row_set& rows = all_.rows;
    return {row, rows.are_segments() ? rows.offset(row) : 0, rows.whole(row).size,
            all_.origin(row)};
  }

  void deliver_long(int most_threads, std::int64_t row, Total total) const {
    const line of = line_of(row);
    if (all_.needs_deepening(row, of.size, total)) total = fold_line(most_threads, fold_, of, true);
    all_.to.for_row(row, of.size).deliver(total);
  }

  /// Lists the next rows before `last`, up to a tile of them or to one that is longer than a block.
  void list(std::int64_t first, std::int64_t last, row_list& some) const {
    const row_set& rows = all_.rows;
    const auto most = static_cast<int>(lesser<std::int64_t>(last - first, tile_rows));
    int count = 0;
    // The offsets have been checked.
    const auto list_segments = [&](const auto* offsets) {
      const std::int64_t stride = rows.offsets.stride;
      std::int64_t start = offsets[first * stride];
      for (; count < most; ++count) {
        const std::int64_t end = offsets[(first + count + 1) * stride];
        if (end - start > block_length) break;
        some.size[count] = static_cast<std::int32_t>(end - start);
        some.begin[count] = std::exchange(start, end);
      }
    };
    if (rows.are_segments()) {
      rows.wide_offsets ? list_segments(static_cast<const std::int64_t*>(rows.offsets.pointer))
                        : list_segments(static_cast<const std::int32_t*>(rows.offsets.pointer));
    } else if (rows.first.size <= block_length) {
      count = most;
      if (some.count == 0) {
        std::ranges::fill(some.begin, 0);
        std::ranges::fill(some.size, static_cast<std::int32_t>(rows.first.size));
      }
    }
    some.count = count;
    std::iota(some.row, some.row + tile_rows, first);
    for (int k = 0; all_.find_origin && k < count; ++k) some.origin[k] = all_.origin(first + k);
  }

  /// Rows that a quick fold leaves open wait in `hard`, until they fill a tile of their own.
  void reduce_whole(std::int64_t first, std::int64_t last) const {
    const bool is_final = !fold_.can_deepen || fold_.starts_deep;
    tile_for<Total> tile;
    row_list some{};
    row_list hard;
    const auto fold_hard = [&] {
      fold_.along(fold_, hard, true, tile);
      deliver_rows<Total>(tile, hard, first_bits(hard.count), true, all_.to);
      hard.count = 0;
    };
    for (std::int64_t row = first; row < last; row += greater(some.count, 1)) {
      list(row, last, some);
      if (some.count == 0) {
        const line of = line_of(row);
        deliver_long(1, row, fold_line(1, fold_, of, fold_.starts_deep));
        continue;
      }
      fold_.along(fold_, some, fold_.starts_deep, tile);
      for_each_bit(deliver_rows<Total>(tile, some, first_bits(some.count), is_final, all_.to),
                   [&](int k) {
                     hard.add(some.row[k], some.begin[k], some.size[k], some.origin[k]);
                     if (hard.count == tile_rows) fold_hard();
                   });
    }
    if (hard.count > 0) fold_hard();
  }

  const batch<Total>& all_;
  const folder<Total>& fold_;
};

template <class Fold>
void run(engine& engine, const rows_job<Fold>& job) {
  using total = typename Fold::accumulator;
  const operands_of<Fold> data = access<Fold>::own(job.rows.first);
  const auto origin = [&](std::int64_t row) { return origin_of(job.rows.fold_for(job.fold, row)); };
  batch<total> all{folder_of(job.fold, data, job.to.goal.type), job.rows, job.to};
  if (!job.rows.are_segments()) std::ranges::copy(job.rows.steps, all.fold.steps);
  if constexpr (requires { job.fold.terms.origin; }) all.find_origin = origin;
  if constexpr (!gathers<Fold>) {
    all.fold.down = run_fold_kernel<down_work, Fold, total, panel, tile_for<total>*>;
    if (job.rows.are_columns()) return column_reduction<total>{all}.run(engine);
  }
  row_reduction<total>{all}.run(engine);
}

}  // namespace twinvec::detail::cpu
