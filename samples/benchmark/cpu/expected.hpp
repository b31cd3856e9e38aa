#pragma once
// What the results of a case should be, worked out without the first pass of the cpu back end.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <twinvec/exact_sum.hpp>

#include "../checks.hpp"

namespace benchmark::cpu {

/// The answer at some of the places in a call's `count` results of type R.
template <class R>
struct expected {
  std::size_t count;
  std::vector<std::size_t> places;
  answer values;
};

/// Up to 64 rising places among `count`, with the first and the last.
inline std::vector<std::size_t> sampled_places(std::size_t count) {
  std::vector<std::size_t> places(std::min<std::size_t>(count, 64));
  for (std::size_t k = 1; k < places.size(); ++k) places[k] = k * (count - 1) / (places.size() - 1);
  return places;
}

/// Calls `value_at` for each of the places in turn. A peer gets the tolerance of a sum of `terms`
/// normal numbers.
template <class R, class Value>
expected<R> expect_at(std::size_t count, const std::vector<std::size_t>& places, std::size_t terms,
                      Value value_at) {
  constexpr double large_term = 4;
  std::vector<R> values;
  values.reserve(places.size());
  for (const std::size_t place : places) values.push_back(value_at(place));
  answer wanted = answer_of(values, terms, large_term);
  wanted.is_finite = std::ranges::none_of(wanted.parts, [](double x) { return std::isnan(x); });
  return {count, places, wanted};
}

/// The same at the sampled places.
template <class R, class Value>
expected<R> expect(std::size_t count, std::size_t terms, Value value_at) {
  return expect_at<R>(count, sampled_places(count), terms, value_at);
}

/// A single result.
template <class R>
expected<R> expect_one(R value, std::size_t terms = 0) {
  return expect<R>(1, terms, [value](std::size_t) { return value; });
}

/// The sum of one vector, or of the products of two, by way of an `exact_sum`.
template <class R, class... Vectors>
R accumulated(tv::context& ctx, const Vectors&... factors) {
  tv::exact_sum total;
  tv::accumulate(ctx, total, factors...);
  return total.round<R>();
}

}  // namespace benchmark::cpu
