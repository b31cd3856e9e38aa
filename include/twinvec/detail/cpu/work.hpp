#pragma once
// What the kernels are asked, other than those of the first pass.

#include "../api/function_ref.hpp"
#include "../exact/fixed_point.hpp"
#include "../exact/prefix.hpp"
#include "../loop/scatter.hpp"

namespace twinvec::detail::cpu {

template <class Op>
struct map_range {
  const Op& op;
  const operands_of<Op>& data;
  std::int64_t begin;
  std::int64_t end;
};

/// Adds the terms of some elements to a total for each of their sums.
template <class Terms>
struct exact_range {
  const Terms& terms;
  const operands_of<Terms>& data;
  std::int64_t begin;
  std::int64_t end;
  fixed_point* totals;
};

/// Integers of 32 or 64 bits.
struct integer_run {
  const void* first;
  std::int64_t stride;
  bool wide;
};

/// Looks whether integers `begin` to `end` - 1 all lie from 0 to `most`.
struct bounds_check {
  integer_run values;
  std::int64_t begin;
  std::int64_t end;
  std::int64_t most;
  bool never_fall = false;  ///< Also, whether none is greater than the one after it.
  bool passed = false;
};

/// The operands of a scan whose outputs are R, from some element of some row on.
template <class R>
struct scan_place {
  element type;  ///< Of x.
  const void* x;
  R* y;  ///< Null if only the total is wanted.
  std::int64_t x_stride;
  std::int64_t y_stride;
  bool exclusive;
};

/// Scans the next elements of one row. If it fails, x and the sum are as they were.
template <class R>
struct scan_block {
  static constexpr int most = 512;

  scan_place<R> at;
  int count;
  running_sum<R>& sum;
  sparse_sum<R>& rest;
  bool succeeded = false;
};

/// The `running_sum`s of neighbouring rows, field by field, and the latest output of each.
struct alignas(64) running_sums {
  static constexpr int most = 256;
  double high[most];
  double low[most];
  double slack[most];
  double last[most];
};

/// Scans the next `length` elements of `count` rows, each in a lane of its own.
template <class R>
struct scan_lanes {
  scan_place<R> at;
  std::int64_t x_step;
  std::int64_t y_step;
  int count;
  std::int64_t length;
  running_sums& sums;
  /// Adds an element that a lane cannot to the sum of row k, and returns the rounded sum.
  function_ref<R(int k, R element)> add_slowly;
};

/// The terms of a scatter, as what they add to the cells of its table. Digit 1 goes to the plane
/// above that of digit 0.
struct alignas(64) scatter_digits {
  static constexpr int most_terms = 256;
  static constexpr std::int64_t no_cell = -1;
  // A product of doubles takes two entries.
  std::int64_t cell[2 * most_terms];
  std::int64_t digit[2][2 * most_terms];
};

/// Cuts up to `most_terms` terms: the elements of x, or their products with `factors`.
template <class Window, class R>
struct cut_terms {
  integer_run bins;
  element type;
  const void* x;
  std::int64_t stride;
  const R* factors;
  int count;
  scatter::bin_range range;
  std::int64_t first_slot;
  std::int64_t slots;
  scatter_digits& cut;
  int entries = 0;
  scatter::word planes = 0;  ///< Gets a `plane_bit` for each that the entries reach.
};

}  // namespace twinvec::detail::cpu
