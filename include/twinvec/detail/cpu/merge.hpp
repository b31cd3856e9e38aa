#pragma once
// From a row of a tile to the accumulator that all back ends share, in which blocks are merged.

#include "tile.hpp"

namespace twinvec::detail::cpu {

template <class Sum>
Sum sum_at(const bounded_sums& part, int k) {
  if constexpr (encloses<Sum>) {
    const double high = part.high[k];
    const double radius = part.radius[k];
    if constexpr (std::is_same_v<Sum, interval>) {
      const double rest = std::fabs(part.middle[k]) + std::fabs(part.low[k]);
      if (!is_finite(high) || rest + radius == 0) return {high, high};
      const double reach = 2 * (rest + radius);
      return {add_down(high, -reach), add_up(high, reach)};
    } else if constexpr (std::is_same_v<Sum, enclosure>) {
      enclosure sum{high, {-radius, radius}};
      sum.rest.take(part.middle[k]);
      if (part.low[k] != 0) sum.rest.take(part.low[k]);
      return sum;
    } else {
      deep_enclosure sum{high, {part.middle[k], {-radius, radius}}};
      if (part.low[k] != 0) sum.bounds().take(part.low[k]);
      return sum;
    }
  } else {
    return {static_cast<decltype(Sum::value)>(part.high[k])};
  }
}

/// The total of row k, whose block starts at element `begin` of what an index counts.
template <class Total>
Total total_at(const tile_for<Total>& tile, int k, [[maybe_unused]] std::int64_t begin) {
  if constexpr (ranks<Total>) {
    return {begin + static_cast<std::int64_t>(tile.index[k]), tile.key[k]};
  } else if constexpr (adds_integers<Total>) {
    Total total = Total::identity();
    total[0].add(tile.digit[0][k] + (int128{tile.digit[1][k]} << 32));
    const int128 top = tile.digit[2][k] + (int128{tile.digit[3][k]} << 32);
    total[0].merge({0, static_cast<std::uint64_t>(top), static_cast<std::int64_t>(top >> 64)});
    return total;
  } else {
    Total total;
    for (int s = 0; s < sums_in<Total>; ++s) {
      total[s] = sum_at<std::remove_cvref_t<decltype(total[s])>>(tile.part[s], k);
    }
    if constexpr (requires { total.skipped; }) {
      total.skipped = static_cast<std::int64_t>(tile.skipped[k]);
    }
    return total;
  }
}

/// Whether a deep fold of row k would say more at any precision: that a sum which came out too
/// large has a term that is not finite, or that one which came out as zero has no term that
/// underflowed.
template <class Tile>
bool is_unclear([[maybe_unused]] const Tile& tile, [[maybe_unused]] int k) {
  if constexpr (requires { tile.part; }) {
    for (const bounded_sums& part : tile.part) {
      if (part.high[k] == 0 && part.radius[k] != 0) return true;
    }
  }
  return false;
}

/// Whether no further element can change a total's results.
template <class Total>
bool is_nan_throughout([[maybe_unused]] const Total& total) {
  if constexpr (Total::has_second_pass) {
    for (const auto& sum : total.part) {
      if (!std::isnan(sum.leading())) return false;
    }
  }
  return Total::has_second_pass;
}

}  // namespace twinvec::detail::cpu
