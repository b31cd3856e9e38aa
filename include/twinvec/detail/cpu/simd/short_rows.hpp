#pragma once
// Short rows are turned on their side, so that each has a lane of its own and none need be merged.

#include <tuple>

#include "cursor.hpp"
#include "totals.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

template <int Lanes, class T>
using elements_of = decltype(load_elements<Lanes>(std::declval<const T*>(), 1, 1));

/// Up to `Lanes` neighbours in a list of rows, from their element `first` on.
struct row_group {
  const std::int64_t* row;
  const std::int64_t* begin;
  const std::int32_t* size;
  int count;
  int last_listed;  ///< The list goes on to this row. Its rows rise.
  int first = 0;
};

struct size_range {
  int shortest;
  int longest;
  int sum;
};

/// Of the first `count` of `Lanes` sizes.
template <int Lanes>
size_range range_of(const std::int32_t* sizes, int count) {
  using integers = vec<std::int32_t, Lanes>;
  const integers own = lane_numbers<integers>() < count ? load<integers>(sizes) : 0;
  return {fold_lanes(own, [](auto a, auto b) { return a < b ? a : b; }),
          fold_lanes(own, [](auto a, auto b) { return a < b ? b : a; }),
          fold_lanes(own, [](auto a, auto b) { return a + b; })};
}

template <int Span = 1, class X, int Lanes>
void transpose(X (&square)[Lanes]) {
  TWINVEC_UNROLLED
  for (int k = 0; k < Lanes; ++k) {
    if ((k & Span) != 0) continue;
    if constexpr (is_vec<X>) {
      trade<Span>(square[k], square[k + Span]);
    } else {
      trade<Span>(square[k].re, square[k + Span].re);
      trade<Span>(square[k].im, square[k + Span].im);
    }
  }
  if constexpr (2 * Span < Lanes) transpose<2 * Span>(square);
}

/// to[i] gets the next element i of each row. Past a row's end that is zero, or an element of a
/// later row.
template <int Lanes, class T>
[[gnu::noinline, gnu::flatten]] static void load_turned(elements_of<Lanes, T>* to, strided operand,
                                                        std::int64_t step, const row_group& rows) {
  // Rows start at their first element, and segments have no step.
  const std::int64_t* places = step != 0 ? rows.row : rows.begin;
  const std::int64_t unit = step != 0 ? step : operand.stride;
  const T* corner = static_cast<const T*>(operand.pointer) + rows.first * operand.stride;
  const int first = rows.first;
  elements_of<Lanes, T> square[Lanes];
  const bool is_full = operand.stride == 1 && rows.count == Lanes;
  const bool has_no_gaps = step == 0 || step == rows.size[0];
  if (is_full && has_no_gaps &&
      places[Lanes - 1] * unit + first + Lanes <=
          places[rows.last_listed] * unit + rows.size[rows.last_listed]) [[likely]] {
    TWINVEC_UNROLLED
    for (int k = 0; k < Lanes; ++k) {
      read_ahead(corner + places[k] * unit);
      square[k] = load_elements<Lanes>(corner + places[k] * unit, 1, Lanes);
    }
  } else if (is_full) {
    auto left = load<vec<std::int32_t, Lanes>>(rows.size) - first;
    left = left < 0 ? 0 : left;
    std::int32_t clamped[Lanes];
    store(clamped, left < Lanes ? left : Lanes);
    const std::int32_t* counts = in_memory(clamped);
    TWINVEC_UNROLLED
    for (int k = 0; k < Lanes; ++k) {
      const int count = counts[k];
      read_ahead(corner + places[k] * unit);
      square[k] = load_elements<Lanes>(corner + places[k] * unit, 1, count);
    }
  } else {
    for (int k = 0; k < Lanes; ++k) {
      const int count = k < rows.count ? lesser(rows.size[k] - first, Lanes) : 0;
      to[k] = count > 0 ? load_elements<Lanes>(corner + places[k] * unit, operand.stride, count)
                        : elements_of<Lanes, T>{};
    }
    TWINVEC_UNROLLED
    for (int k = 0; k < Lanes; ++k) square[k] = to[k];
  }
  transpose(square);
  TWINVEC_UNROLLED
  for (int k = 0; k < Lanes; ++k) to[k] = square[k];
}

/// Folds rows of up to `longest` elements into the lanes of one total.
template <class Totals, class Op, class First, class... Second>
Totals fold_short_rows(const fold_input<Op>& in, types<First, Second...>, row_group rows,
                       const double* origins, int shortest, int longest) {
  using positions = positions_in<Totals>;
  using second = std::tuple_element_t<sizeof...(Second), std::tuple<First, Second...>>;
  constexpr int lanes = Totals::lanes;
  const Op op = in.op;  // A copy that no store can alias.
  const strided other = in.data.at[sizeof...(Second)];
  // As the x of a matrix product is.
  const bool is_shared = sizeof...(Second) > 0 && in.steps[0] != 0 && in.steps[1] == 0;
  const auto sizes = convert<lane_of<positions>>(load<vec<std::int32_t, lanes>>(rows.size));
  doubles origin{};
  if constexpr (requires { op.origin; }) origin = load<doubles>(origins);
  Totals totals;
  for (; rows.first < longest; rows.first += lanes) {
    elements_of<lanes, First> x[lanes];
    [[maybe_unused]] elements_of<lanes, second> y[lanes];
    load_turned<lanes, First>(x, in.data.at[0], in.steps[0], rows);
    if (sizeof...(Second) > 0 && !is_shared) {
      load_turned<lanes, second>(y, other, in.steps[1], rows);
    }
    const int first = rows.first;
    for (int k = 0, i = first; i < lesser(first + lanes, longest); ++k, ++i) {
      const Totals before = totals;
      const auto at = splat<positions>(i);
      if constexpr (cursor<Op>::gathers) {
        totals.take(op, at, origin, x[k],
                    gather(op.x, op.stride, reinterpret_cast<const second*>(y + k)));
      } else if constexpr (sizeof...(Second) > 0) {
        const second* shared = static_cast<const second*>(other.pointer) + i * other.stride;
        totals.take(op, at, origin, x[k], is_shared ? repeat_element<lanes>(shared) : y[k]);
      } else {
        totals.take(op, at, origin, x[k]);
      }
      if (i < shortest) continue;
      Totals::for_each_field([&](auto& now, auto old) { now = at < sizes ? now : old; }, totals,
                             before);
    }
  }
  return totals;
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
