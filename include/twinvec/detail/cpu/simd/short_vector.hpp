#pragma once

#include "../sweep.hpp"
#include "fold.hpp"
#include "results.hpp"

namespace twinvec::detail::cpu::TWINVEC_SIMD {

/// Leaves the total of all lanes in each.
template <int Span = width / 2, class Totals>
void merge_all_lanes(Totals& totals) {
  Totals others;
  Totals::for_each_field([](auto& to, auto x) { to = pick<[](int l) { return l ^ Span; }>(x, x); },
                         others, totals);
  totals.merge(others);
  if constexpr (Span > 1) merge_all_lanes<Span / 2>(totals);
}

/// Sets the lanes of `result` that a total settles, and returns those. Short calls wait for every
/// step, so a quick sum is rounded straight from its bounds.
template <class R, formula What, depth Depth>
words round_short(const auto& sum, doubles& result) {
  if constexpr (What == formula::sum && Depth == depth::quick) {
    const auto rounded = [&](doubles rest) {
      return convert<double>(convert<R>(sizeof(R) == sizeof(float) ? rest : sum.level[0] + rest));
    };
    const auto [least, most] = sum.ends();
    result = rounded(least);
    return (result == rounded(most)) & is_finite(result);
  } else {
    const balls x = balls_of(sum.bounded());
    return round_to<R>(What == formula::root ? root(x) : x, result);
  }
}

template <depth Depth, class Terms, formula What>
bool try_short(const short_reduction<Terms, What>& work) {
  using R = typename Terms::real;
  auto totals = fold_row<totals_for<Terms, Depth>, /*Alone=*/true>(
      work.terms, cursor<Terms>{work.data}, work.data.size, doubles{});
  merge_all_lanes(totals);
  unsigned settled = 1;
  TWINVEC_UNROLLED
  for (int k = 0; k < Terms::count; ++k) {
    doubles result;
    const words is_known = round_short<R, What, Depth>(totals[k], result);
    settled &= lane_bits(is_known & (result != 0));  // The sign of a zero takes more.
    work.results[k] = static_cast<R>(result[0]);
  }
  return settled != 0;
}

/// A quick sum of doubles in one lane, with the bounds of `rounded_sums` that need no direction.
struct scalar_sum {
  double high = 0;
  double low = 0;
  double drift = 0;

  void add(double x, double error = -0.0) {
    const split_sum s = detail::two_sum(high, x);
    high = s.sum;
    low += s.error + error;
    drift += std::fabs(low);
  }

  void add_product(double x, double y) { add(x * y, __builtin_fma(x, y, -(x * y))); }
};

/// Below this many doubles, merging lanes takes longer than adding them all in turn.
inline constexpr int shortest_in_lanes = 16;

template <class Terms, formula What>
bool try_in_turn(const short_reduction<Terms, What>& work) {
  scalar_sum sums[1];
  for (std::int64_t i = 0; i < work.data.size; ++i) {
    visit<Terms>(work.data, i, [&](std::int64_t, auto... x) { work.terms(sums, x...); });
  }
  split_sum x{sums[0].high, sums[0].low};
  double radius = sums[0].drift * 0x1p-50 + 0x1p-1000;
  if constexpr (What ==
                formula::root) {  // As `root` does, which takes twice as long for all lanes.
    const auto [high, low] = detail::two_sum(x.sum, x.error);
    if (!(high >= 0x1p-900)) return false;
    const double s = std::sqrt(high);
    x = {s, (__builtin_fma(-s, s, high) + low) / (s + s)};
    radius = radius / s + std::fabs(x.error) * 0x1p-49;
  }
  const double result = *work.results = x.sum + (x.error - radius);
  return result == x.sum + (x.error + radius) && is_finite(result);
}

/// A sum of n numbers of one size is a tie about once in n, which may take the deep fold to see.
template <class Terms, formula What>
void run(short_reduction<Terms, What>& work) {
  if constexpr (std::is_same_v<typename Terms::real, double> && Terms::count == 1) {
    work.is_settled = work.data.size < shortest_in_lanes && try_in_turn(work);
  }
  if (!work.is_settled) work.is_settled = try_short<depth::quick>(work);
  if constexpr (What == formula::sum && !rounded_sums::is_directed) {
    if (!work.is_settled) work.is_settled = try_short<depth::deep>(work);
  }
}

}  // namespace twinvec::detail::cpu::TWINVEC_SIMD
