#pragma once
// Columns. Each has a lane of its own, so a panel of them is read in the order of the memory.

#include <algorithm>
#include <vector>

#include "reduce.hpp"
#include "results.hpp"

namespace twinvec::detail::cpu {

/// A `rows_job` without the type of its fold.
template <class Total>
struct batch {
  folder<Total> fold;
  const row_set& rows;
  const delivery& to;
  function_ref<double(std::int64_t)> find_origin{};

  [[nodiscard]] double origin(std::int64_t row) const { return find_origin ? find_origin(row) : 0; }

  /// For the total of a row's first fold.
  [[nodiscard]] bool needs_deepening(std::int64_t row, std::int64_t size,
                                     const Total& total) const {
    return fold.can_deepen && !fold.starts_deep && !settles(total, to.for_row(row, size).goal) &&
           is_worth_deepening(total, size);
  }
};

/// Calls f(first, count) for runs of up to `count` columns that together have all for which
/// is_wanted(column) holds. Columns that share a cache line are read together anyway.
template <class IsWanted, class F>
void for_each_run(int count, IsWanted is_wanted, F f) {
  constexpr int longest_gap = 16;
  for (int first = 0; first < count; ++first) {
    if (!is_wanted(first)) continue;
    int last = first;
    for (int next = first + 1; next < count && next - last <= longest_gap; ++next) {
      if (is_wanted(next)) last = next;
    }
    f(first, last - first + 1);
    first = last;
  }
}

template <class Total>
class column_reduction {
 public:
  explicit column_reduction(const batch<Total>& all)
      : all_{all},
        fold_{all.fold},
        height_{all.rows.first.size},
        panels_{divide_rounding_up(all.rows.count, panel_columns)},
        width_{round_up(divide_rounding_up(all.rows.count, panels_), 16)} {
    panels_ = divide_rounding_up(all.rows.count, width_);
  }

  void run(const engine& engine) const {
    const int threads = threads_for(all_.rows.elements() + all_.rows.count, engine.cpu_threads);
    const bool has_enough_panels = threads == 1 || panels_ >= 4 * std::int64_t{threads};
    if (!has_enough_panels && height_ >= least_piece * threads) {
      for (std::int64_t p = 0; p < panels_; ++p) reduce_tall(threads, p * width_, width_);
      return;
    }
    // With too few panels for the threads, the panels get narrower.
    const std::int64_t strips = divide_rounding_up(all_.rows.count, 16);
    in_parallel(threads, strips * 16 * height_, [&](int, std::int64_t begin, std::int64_t end) {
      const std::int64_t last = lesser(end / (16 * height_) * 16, all_.rows.count);
      for (std::int64_t first = begin / (16 * height_) * 16; first < last; first += width_) {
        const std::int64_t count = lesser(width_, last - first);
        height_ <= block_length ? reduce_short(first, count) : reduce_tall(1, first, count);
      }
    });
  }

 private:
  using tile = tile_for<Total>;
  /// Of rows for one thread, whose totals then cost little to merge.
  static constexpr std::int64_t least_piece = 1024;

  /// The whole height of some columns, with room for their origins.
  panel panel_at(std::int64_t first, std::int64_t count, double* origins) const {
    const panel columns{first, static_cast<int>(lesser(count, all_.rows.count - first)), 0, height_,
                        origins};
    for (int k = 0; all_.find_origin && k < columns.count; ++k) origins[k] = all_.origin(first + k);
    return columns;
  }

  static panel part_of(panel columns, int first, int count) {
    columns.first += first;
    columns.origins += first;
    columns.count = count;
    return columns;
  }

  /// Columns of one block go from their lanes straight to their results.
  void reduce_short(std::int64_t first, std::int64_t count) const {
    double origins[panel_columns];
    std::uint64_t open[panel_tiles];
    std::ranges::fill(open, ~std::uint64_t{0});
    const auto is_open = [&](int k) { return (open[k / tile_rows] >> k % tile_rows & 1) != 0; };
    const panel columns = panel_at(first, count, origins);
    const auto deliver = [&](int start, int size, bool deep) {
      tile tiles[panel_tiles];
      fold_.down(fold_, part_of(columns, start, size), deep, tiles);
      for (int k = 0; k < size; k += tile_rows) {
        row_list some;
        some.count = lesser(size - k, tile_rows);
        std::uint64_t wanted = deep == fold_.starts_deep ? first_bits(some.count) : 0;
        for (int j = 0; j < some.count; ++j) {
          some.row[j] = first + start + k + j;
          some.size[j] = static_cast<std::int32_t>(height_);
        }
        for (int j = 0; deep != fold_.starts_deep && j < some.count; ++j) {
          wanted |= std::uint64_t{is_open(start + k + j)} << j;
        }
        wanted = deliver_rows<Total>(tiles[k / tile_rows], some, wanted, deep || !fold_.can_deepen,
                                     all_.to);
        if (deep == fold_.starts_deep) open[k / tile_rows] = wanted;
      }
    };
    deliver(0, columns.count, fold_.starts_deep);
    if (std::all_of(open, open + divide_rounding_up(columns.count, tile_rows),
                    [](auto bits) { return bits == 0; })) {
      return;
    }
    for_each_run(columns.count, is_open, [&](int start, int size) { deliver(start, size, true); });
  }

  /// Adds the blocks of some rows to the columns' totals.
  void fold_blocks(panel columns, bool deep, Total* totals) const {
    tile tiles[panel_tiles];
    for (const std::int64_t end = columns.end; columns.begin < end; columns.begin = columns.end) {
      columns.end = lesser(columns.begin + block_length, end);
      fold_.down(fold_, columns, deep, tiles);
      bool is_due[panel_columns];
      const auto merge = [&](int column, int k) {
        totals[column].merge(total_at<Total>(tiles[k / tile_rows], k % tile_rows, columns.begin));
      };
      for (int k = 0; k < columns.count; ++k) {
        is_due[k] = !deep && fold_.can_deepen && is_unclear(tiles[k / tile_rows], k % tile_rows) &&
                    !is_nan_throughout(totals[k]);
        if (!is_due[k]) merge(k, k);
      }
      for_each_run(
          columns.count, [&](int k) { return is_due[k]; },
          [&](int start, int size) {
            fold_.down(fold_, part_of(columns, start, size), true, tiles);
            for (int k = 0; k < size; ++k) {
              if (is_due[start + k]) merge(start + k, k);
            }
          });
    }
  }

  /// Threads divide the rows.
  void fold_panel(int threads, const panel& columns, bool deep, Total* totals) const {
    std::fill_n(totals, columns.count, Total::identity());
    if (threads == 1) return fold_blocks(columns, deep, totals);
    const auto count = static_cast<std::size_t>(columns.count);
    const std::int64_t elements = height_ * columns.count;
    const std::int64_t length =
        lesser(elements, height_ * tile_rows);  // Decides the number of pieces.
    std::vector<Total> pieces(count * static_cast<std::size_t>(pieces_for(threads, length)),
                              Total::identity());
    in_parallel(threads, length, [&](int piece, std::int64_t begin, std::int64_t end) {
      panel some = columns;
      some.begin = begin / (length / height_);
      some.end = end / (length / height_);
      fold_blocks(some, deep, &pieces[count * static_cast<std::size_t>(piece)]);
    });
    for (std::size_t k = 0; k < pieces.size(); ++k) totals[k % count].merge(pieces[k]);
  }

  void reduce_tall(int threads, std::int64_t first, std::int64_t count) const {
    double origins[panel_columns];
    Total totals[panel_columns];
    bool is_open[panel_columns];
    const panel columns = panel_at(first, count, origins);
    fold_panel(threads, columns, fold_.starts_deep, totals);
    for (int k = 0; k < columns.count; ++k) {
      is_open[k] = all_.needs_deepening(first + k, height_, totals[k]);
    }
    for_each_run(
        columns.count, [&](int k) { return is_open[k]; },
        [&](int start, int size) {
          fold_panel(threads, part_of(columns, start, size), true, totals + start);
        });
    for (int k = 0; k < columns.count; ++k) all_.to.for_row(first + k, height_).deliver(totals[k]);
  }

  const batch<Total>& all_;
  const folder<Total>& fold_;
  std::int64_t height_;
  std::int64_t panels_;
  std::int64_t width_;  ///< Of a panel: whole cache lines, and about the same for all.
};

}  // namespace twinvec::detail::cpu
