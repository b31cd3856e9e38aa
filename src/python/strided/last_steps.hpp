#pragma once
// What makes one result of the pieces of a long row. Each runs where the data is, on one thread.

#include <cstdint>

#include <twinvec/detail/loop/goal.hpp>

#include "ops/integer_sum.hpp"

namespace twinvec::python {

struct exact_totals {
  detail::fixed_point first;
  detail::fixed_point last;  ///< The squares of a variance, or the imaginary parts of a sum.
  unsigned long long nans;
};

struct round_totals {
  detail::goal goal;
  exact_totals* totals;

  TWINVEC_HOST_DEVICE void operator()() const {
    detail::goal of_numbers = goal;
    of_numbers.count -= static_cast<std::int64_t>(totals->nans);
    if (of_numbers.has_too_few()) return goal.set_bits(0, detail::format_of(goal.type).nan());
    if (of_numbers.count == 0) totals->first.flags = totals->last.flags = 0;  // Not -0.
    of_numbers.finish(number_of(totals->first), number_of(totals->last));
  }
};

/// A piece of 64-bit integers is summed in halves, since its sum need not fit where the row's does.
struct half_sums {
  std::int64_t low;
  std::int64_t high;
};

struct add_integers {
  detail::goal goal;
  const half_sums* pieces;
  std::int64_t count;
  volatile unsigned* overflowed;

  TWINVEC_HOST_DEVICE void operator()() const {
    auto total = detail::integer_sum::identity();
    for (std::int64_t k = 0; k < count; ++k) {
      total.add(pieces[k].low + detail::int128{pieces[k].high} * (std::int64_t{1} << 32));
    }
    if (!total.finish(goal, 0)) *overflowed = 1;
  }
};

struct piece_index {
  std::int64_t start;   ///< Of the piece in its row.
  std::int64_t within;  ///< Of its extremum in the piece.
};

/// Turns the number of the best piece, or -1, into the index in the row.
struct pick_index {
  std::int64_t* result;
  const piece_index* pieces;

  TWINVEC_HOST_DEVICE void operator()() const {
    if (*result >= 0) *result = pieces[*result].start + pieces[*result].within;
  }
};

}  // namespace twinvec::python
