#pragma once

#include <cstdint>

#include <twinvec/detail/exact/formula.hpp>

#include "batches.hpp"

namespace twinvec::python {

using detail::formula;

struct reduction {
  formula what;
  bool gives_index = false;  ///< Of the least or the greatest.
  bool skips_nan = false;
  std::int64_t ddof = 0;

  [[nodiscard]] bool is_extremum() const {
    return what == formula::least || what == formula::greatest;
  }
};

/// Reduces each row of x to an element of `result`, which has x's outer shape. `x.inner` need not
/// be merged, and for an extremum is not empty.
void reduce(worker& worker, const reduction& how, operand x, const layout& result);

struct integer_bounds {
  std::int64_t least;
  std::int64_t greatest;
};

/// Of integers, with uint64 read as signed; zeros if there are none. Waits.
integer_bounds bounds_of(worker& worker, const layout& x);

/// Adds each x[i], or each x[i] y[i], to an `exact_sum`.
void accumulate(worker& worker, void* total, const detail::any_view& x,
                const detail::any_view* y = nullptr);

}  // namespace twinvec::python
