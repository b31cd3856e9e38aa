#pragma once
// What the first pass's kernels are asked, and how they answer: with the totals of a tile of rows,
// field by field, so that further SIMD code can round them.

#include "../loop/rows.hpp"
#include "../loop/sums.hpp"

namespace twinvec::detail::cpu {

inline constexpr int tile_rows = 64;

/// A bit for each of the first `count` rows of a tile.
inline std::uint64_t first_bits(int count) { return ~std::uint64_t{0} >> (tile_rows - count); }

/// Columns that are read together. Their lanes' sums stay in the first-level cache.
inline constexpr int panel_tiles = 8;
inline constexpr int panel_columns = panel_tiles * tile_rows;

/// The most elements of a row that a kernel takes. Starting afresh keeps the bounds of a sum
/// narrow, the rounding of its `drift` far inside its margin, and a block in the cache for a retry.
inline constexpr std::int64_t block_length = 8192;

/// Each exact sum is within `radius` of high + middle + low. If `high` is not finite, neither is
/// some term, and it is the sum. Otherwise a radius that is not finite says that nothing is known.
struct alignas(64) bounded_sums {
  double high[tile_rows];
  double middle[tile_rows];
  double low[tile_rows];
  double radius[tile_rows];
};

template <int Count>
struct sum_tile {
  bounded_sums part[Count];
  double skipped[tile_rows];  ///< Only for terms that may skip.
};

/// Digit k weighs 2^(32 k).
struct alignas(64) integer_tile {
  static constexpr int digits = 4;
  std::int64_t digit[digits][tile_rows];
};

/// Indices count from the start of the block.
template <class Key>
struct alignas(64) best_tile {
  Key key[tile_rows];
  Key index[tile_rows];
};

template <class Total>
concept ranks = requires(Total total) { total.key; };
template <class Total>
concept adds_integers = requires(Total total) { total[0].middle; };

template <class Total>
auto make_tile() {
  if constexpr (ranks<Total>) {
    return best_tile<decltype(Total::key)>{};
  } else if constexpr (adds_integers<Total>) {
    return integer_tile{};
  } else {
    return sum_tile<sums_in<Total>>{};
  }
}

/// For a fold whose accumulator is a `Total`.
template <class Total>
using tile_for = decltype(make_tile<Total>());

/// `quick` settles a sum that does not cancel. `deep` has one level more, which also shows when a
/// sum is exact, and tells an overflow from a term that is not finite. `plain` is `accuracy::fast`.
enum class depth { quick, deep, plain };

/// Row `row[k]`, or the vector under all segments, from its element `begin[k]` on.
struct row_list {
  int count = 0;
  std::int64_t row[tile_rows];
  std::int64_t begin[tile_rows];
  std::int32_t size[tile_rows];  ///< At most `block_length`.
  double origin[tile_rows];      ///< See `about`.

  void add(std::int64_t r, std::int64_t first, std::int64_t elements, double about) {
    row[count] = r;
    begin[count] = first;
    size[count] = static_cast<std::int32_t>(elements);
    origin[count++] = about;
  }
};

/// Some elements of neighbouring columns.
struct panel {
  std::int64_t first;
  int count;  ///< At most `panel_columns`.
  std::int64_t begin;
  std::int64_t end;                 ///< At most `block_length` further on.
  const double* origins = nullptr;  ///< One for each column, if the terms have any.
  const unsigned* order = nullptr;  ///< If given, element i of a column is that in row order[i].
};

/// The terms of a sum, or a fold that ranks, with their operands.
template <class Op>
struct fold_input {
  const Op& op;
  const operands_of<Op>& data;
  const std::int64_t* steps;  ///< From one row to the next, in the first two inputs.
};

/// Folds each row with the lanes along it.
template <class Op, depth Depth, class Tile>
struct along_rows : fold_input<Op> {
  const row_list& rows;
  Tile& totals;
};

/// Folds each column in a lane of its own.
template <class Op, depth Depth, class Tile>
struct down_columns : fold_input<Op> {
  const panel& columns;
  Tile* totals;
};

/// Rounds the totals of whole rows, as far as their bounds allow.
struct round_tile {
  const detail::goal& goal;
  const bounded_sums* parts;
  const double* skipped;  ///< Null unless the goal skips.
  const std::int32_t* sizes;
  int count;
  /// Each of the goal's results for all rows, as floats or doubles. Those of open rows may be
  /// written too, unless the goal adds to them.
  void* results[2];
  std::uint64_t open = 0;  ///< Gets a bit for each row that has no results.
};

/// All of a quick first pass for a vector of one block, whose total then never leaves the
/// registers.
template <class Terms, formula What>
struct short_reduction {
  const Terms& terms;
  const operands_of<Terms>& data;
  typename Terms::real* results;  ///< One for each sum.
  bool is_settled = false;
};

}  // namespace twinvec::detail::cpu
