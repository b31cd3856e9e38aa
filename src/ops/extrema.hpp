#pragma once
// Every extremum is the greatest of some unsigned keys, with the first index among equals.

#include <twinvec/detail/loop/goal.hpp>
#include <twinvec/detail/loop/operands.hpp>

#include "ops/numbers.hpp"

namespace twinvec::detail {

template <class T>
using key_for = std::conditional_t<sizeof(part_t<T>) == 4, std::uint32_t, std::uint64_t>;

template <class Key>
inline constexpr Key top_bit = Key{1} << (8 * sizeof(Key) - 1);

/// Keys rise with the value, and put -0 below +0.
template <class Key, class Bits>
TWINVEC_HOST_DEVICE Bits key_of_float(Bits bits) {
  return bits ^ ((bits & top_bit<Key>) != 0 ? ~Key{0} : top_bit<Key>);
}

/// The greatest key so far, and where it was.
template <class Key>
struct best {
  static constexpr bool has_second_pass = false;

  std::int64_t index;
  Key key;

  /// If no key beats this one, all are 0, and the first index is indeed 0.
  TWINVEC_HOST_DEVICE static best identity() { return {0, 0}; }

  /// Indices must come in rising order.
  TWINVEC_HOST_DEVICE void consider(Key candidate, std::int64_t at) {
    if (candidate > key) *this = {at, candidate};
  }

  TWINVEC_HOST_DEVICE void merge(const best& other) {
    if (other.key > key || (other.key == key && other.index < index)) *this = other;
  }

  [[nodiscard]] TWINVEC_HOST_DEVICE unsigned finish(const goal& goal) const {
    const Key rising = goal.what == formula::least ? ~key : key;
    if (goal.what == formula::index) {
      goal.result<std::int64_t>(0) = goal.count == 0 || (goal.skips && key == 0) ? -1 : index;
    } else if ((goal.type & integers) != 0) {
      goal.result<Key>(0) = rising ^ top_bit<Key>;
    } else {
      goal.result<Key>(0) = (rising & top_bit<Key>) != 0 ? rising ^ top_bit<Key> : ~rising;
    }
    return 0;
  }
};

enum class ranking { greatest, least, greatest_magnitude };

/// The ranking is data, so one kernel a type serves min, max, argmin, argmax and iamax.
template <class T>
struct extremum_fold {
  using key = key_for<T>;
  using inputs = types<T>;
  using outputs = types<>;
  using accumulator = best<key>;

  key keep;  ///< The bits of a value that count.
  key flip;  ///< All ones to reverse the order.
  key nan;   ///< The top key, or the bottom one to leave NaNs out. No number has either.

  extremum_fold() = default;
  extremum_fold(ranking by, bool skips)
      : keep{by == ranking::greatest_magnitude ? ~top_bit<key> : ~key{0}},
        flip{by == ranking::least ? ~key{0} : key{0}},
        nan{skips ? key{0} : ~key{0}} {}

  [[nodiscard]] TWINVEC_HOST_DEVICE auto rank(auto x) const {
    if constexpr (std::is_integral_v<T>) {
      const auto bits = bits_of(x);
      if (keep != ~key{0}) return x < 0 ? 0 - bits : bits;
      return bits ^ top_bit<key> ^ flip;
    } else {
      const auto value = ranked_part(x);
      // Both of the keys for a NaN read back as one.
      return is_nan(value) ? nan : key_of_float<key>(bits_of(value) & keep) ^ flip;
    }
  }

  TWINVEC_HOST_DEVICE void operator()(accumulator& total, std::int64_t i, T x) const {
    total.consider(rank(x), i);
  }

 private:
  TWINVEC_HOST_DEVICE static auto ranked_part(auto x) {
    if constexpr (part_count<T> == 2) {
      return absolute(x.re) + absolute(x.im);
    } else {
      return widen(x);
    }
  }
};

/// Ranks 1 each segment whose offsets fall or leave [0, limit], and 0 the others.
template <class Offset>
struct bad_segment_fold {
  using inputs = types<Offset, Offset>;
  using outputs = types<>;
  using accumulator = best<std::uint32_t>;
  std::int64_t limit;

  TWINVEC_HOST_DEVICE void operator()(accumulator& total, std::int64_t i, Offset begin,
                                      Offset end) const {
    const std::uint32_t rank = begin < 0 || end < begin || end > limit ? 1 : 0;
    total.consider(rank ^ top_bit<std::uint32_t>, i);  // The key of that integer.
  }
};

}  // namespace twinvec::detail
