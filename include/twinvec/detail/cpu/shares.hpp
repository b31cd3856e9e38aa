#pragma once
// How threads divide rows or segments: by elements, so that a long row goes to several.

#include <vector>

#include "../loop/rows.hpp"
#include "launch.hpp"

namespace twinvec::detail::cpu {

/// Some whole rows, and up to two pieces of the rows before and after them.
struct share {
  row_piece ends[2];
  std::int64_t first;
  std::int64_t last;  ///< One past the whole rows.
};

/// Rows laid end to end, each after a gap that stands for the cost of its result.
class row_shares {
 public:
  explicit row_shares(const row_set& rows) : rows_{rows} {}

  [[nodiscard]] std::int64_t length() const { return position_of(rows_.count); }

  /// Of the positions `begin` to `end` - 1.
  [[nodiscard]] share between(std::int64_t begin, std::int64_t end) const {
    const row_piece from = rest_from(begin);
    const row_piece to = rest_from(end);
    share own{{}, from.row + (from.begin > 0 ? 1 : 0), to.row};
    if (from.row == to.row) {
      if (from.begin < to.begin) own.ends[0] = {from.row, from.begin, to.begin, from.size};
    } else {
      if (from.begin > 0) own.ends[0] = from;
      if (to.begin > 0) own.ends[1] = {to.row, 0, to.begin, to.size};
    }
    return own;
  }

 private:
  static constexpr std::int64_t gap = 16;
  /// Merging the pieces of a shorter row would cost more than an even share gains.
  static constexpr std::int64_t least_cut = 1 << 14;

  [[nodiscard]] std::int64_t position_of(std::int64_t row) const {
    return row * gap +
           (rows_.are_segments() ? rows_.offset(row) - rows_.offset(0) : row * rows_.first.size);
  }

  /// The rest of the row at a position; all of it, if it is short.
  [[nodiscard]] row_piece rest_from(std::int64_t position) const {
    if (position >= length()) return {rows_.count};
    std::int64_t row = 0;
    for (std::int64_t too_far = position == 0 ? 0 : rows_.count; too_far - row > 1;) {
      const std::int64_t middle = (row + too_far) / 2;
      (position_of(middle) <= position ? row : too_far) = middle;
    }
    row_piece piece = rows_.whole(row);
    if (piece.size >= least_cut) {
      piece.begin = greater<std::int64_t>(position - position_of(row) - gap, 0);
    }
    return piece;
  }

  const row_set& rows_;
};

/// What one thread found for a piece of a row.
template <class Total>
struct piece_total {
  std::int64_t row = -1;
  Total total;
};

/// Calls whole(first, last) for runs of rows that a thread has to itself, and part(piece), which
/// gives a total, for the pieces of the others. Then it calls finish(row, total) for each of those,
/// with their totals added up by merge(total, other).
template <class Total>
void for_each_share(const engine& engine, const row_set& rows,
                    function_ref<void(std::int64_t, std::int64_t)> whole,
                    function_ref<Total(const row_piece&)> part,
                    function_ref<void(Total&, const Total&)> merge,
                    function_ref<void(std::int64_t, Total&)> finish) {
  const row_shares shares{rows};
  const std::int64_t length = shares.length();
  const int threads = threads_for(length, engine.cpu_threads);
  if (threads == 1) return whole(0, rows.count);
  std::vector<piece_total<Total>> pieces(2 * static_cast<std::size_t>(pieces_for(threads, length)));
  in_parallel(threads, length, [&](int number, std::int64_t begin, std::int64_t end) {
    const share own = shares.between(begin, end);
    if (own.first < own.last) whole(own.first, own.last);
    for (std::size_t k = 0; k < 2; ++k) {
      if (own.ends[k].row < 0) continue;
      pieces[2 * static_cast<std::size_t>(number) + k] = {own.ends[k].row, part(own.ends[k])};
    }
  });
  std::erase_if(pieces, [](const piece_total<Total>& piece) { return piece.row < 0; });
  for (auto first = pieces.begin(), next = first; first != pieces.end(); first = next) {
    for (++next; next != pieces.end() && next->row == first->row; ++next) {
      merge(first->total, next->total);
    }
    finish(first->row, first->total);
  }
}

}  // namespace twinvec::detail::cpu
